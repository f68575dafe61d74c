(class_declaration name: (_) @name) @define.class
(interface_declaration name: (_) @name) @define.interface
(trait_declaration name: (_) @name) @define.trait
(enum_declaration name: (_) @name) @define.enum
(method_declaration name: (_) @name) @define.method
(function_definition name: (_) @name) @define.function
(const_declaration (const_element . (name) @name)) @define.constant

[(comment) (attribute_list)] @leader
(namespace_use_declaration) @import
(namespace_definition name: (_) @package)

[
  (function_call_expression)
  (member_call_expression)
  (nullsafe_member_call_expression)
  (scoped_call_expression)
  (object_creation_expression)
] @calls
(class_declaration (base_clause (_) @inherits))
(interface_declaration (base_clause (_) @inherits))
(class_declaration (class_interface_clause (_) @inherits))
(enum_declaration (class_interface_clause (_) @inherits))
(use_declaration [(name) (qualified_name)] @inherits)
(anonymous_class [(base_clause (_) @uses) (class_interface_clause (_) @uses)])
(named_type (_) @uses)
(attribute . (_) @uses)
(class_constant_access_expression) @uses
(class_constant_access_expression . [(name) (qualified_name)] @uses)
(scoped_call_expression scope: [(name) (qualified_name)] @uses)
(binary_expression "instanceof" right: [(name) (qualified_name)] @uses)

(simple_parameter type: (_) @type name: (_) @local)
(property_promotion_parameter type: (_) @type name: (_) @local)
(property_promotion_parameter type: (_) @type name: (variable_name (name) @field))
(property_declaration type: (_) @type (property_element name: (variable_name (name) @field)))
(assignment_expression left: (variable_name) @local right: (_) @value)
(assignment_expression left: (member_access_expression) @field right: (_) @value)
(variable_name) @local
