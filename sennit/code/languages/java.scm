(class_declaration name: (_) @name) @define.class
(record_declaration name: (_) @name) @define.class
(interface_declaration name: (_) @name) @define.interface
(annotation_type_declaration name: (_) @name) @define.interface
(enum_declaration name: (_) @name) @define.enum
(method_declaration name: (_) @name) @define.method
(constructor_declaration name: (_) @name) @define.method
(field_declaration
  (modifiers "static")
  declarator: (variable_declarator name: (_) @name)) @define.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @define.constant

[(line_comment) (block_comment) (annotation) (marker_annotation)] @leader
(import_declaration) @import
(package_declaration [(identifier) (scoped_identifier)] @package)

[(method_invocation) (object_creation_expression) (method_reference)] @calls
(superclass (_) @inherits)
(super_interfaces (type_list (_) @inherits))
(extends_interfaces (type_list (_) @inherits))
[(type_identifier) (scoped_type_identifier)] @uses
(annotation name: (_) @uses)
(marker_annotation name: (_) @uses)
[(primary_expression/identifier) (field_access)] @mention

(type_parameter (type_identifier) @local)
(formal_parameter type: (_) @type name: (_) @local)
(local_variable_declaration
  type: (_) @type
  declarator: (variable_declarator name: (_) @local value: (_)? @value))
(enhanced_for_statement type: (_) @type name: (_) @local)
(resource type: (_) @type name: (_) @local)
(catch_formal_parameter name: (_) @local)
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
