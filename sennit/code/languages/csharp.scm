(class_declaration name: (_) @name) @define.class
(record_declaration name: (_) @name) @define.class
(struct_declaration name: (_) @name) @define.struct
(interface_declaration name: (_) @name) @define.interface
(enum_declaration name: (_) @name) @define.enum
(delegate_declaration name: (_) @name) @define.type
(method_declaration name: (_) @name) @define.method
(constructor_declaration name: (_) @name) @define.method
(local_function_statement name: (_) @name) @define.function
(property_declaration name: (_) @name) @define.property
(field_declaration
  (modifier) @_modifier
  (variable_declaration (variable_declarator name: (_) @name))
  (#any-of? @_modifier "const" "static")) @define.constant

[(comment) (attribute_list)] @leader
(using_directive) @import
(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)

[(invocation_expression) (object_creation_expression)] @calls
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @inherits)
[(type/identifier) (generic_name) (qualified_name) (member_access_expression)] @uses
(attribute name: (_) @uses)
(lvalue_expression/identifier) @mention
(member_access_expression expression: (identifier) @mention)
(initializer_expression (assignment_expression left: (identifier) @label))

(type_parameter name: (_) @local)
(parameter type: (_) @type name: (_) @local)
(parameter !type name: (_) @local)
(implicit_parameter) @local
(variable_declaration
  type: (_) @type
  (variable_declarator name: (_) @local (expression)? @value))
(foreach_statement type: (_) @type left: (identifier) @local)
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(catch_declaration type: (_) @type name: (_) @local)
(property_declaration type: (_) @type name: (_) @field)
