(function_signature name: (_) @name) @define.function
(abstract_class_declaration name: (_) @name) @define.class
(interface_declaration name: (_) @name) @define.interface
(type_alias_declaration name: (_) @name) @define.type
(enum_declaration name: (_) @name) @define.enum
(internal_module name: (_) @name) @define.namespace
(abstract_method_signature name: (property_identifier) @name) @define.method
(interface_body (method_signature name: (property_identifier) @name) @define.method)
(class_body (method_signature name: (property_identifier) @name) @define.method)
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @inner) @define.method

(extends_clause value: (_) @inherits)
(extends_type_clause type: (_) @inherits)
(implements_clause (_) @inherits)
[(type_identifier) (nested_type_identifier)] @uses

(type_parameter name: (_) @local)
(infer_type . (type_identifier) @local)
(mapped_type_clause name: (_) @local)
(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local type: (_)? @type)
(variable_declarator name: (identifier) @local type: (_) @type)
(required_parameter (accessibility_modifier) pattern: (identifier) @field type: (_) @type)
(public_field_definition name: (_) @field type: (_) @type)
(public_field_definition name: (_) @field value: (_) @value)
