(function_declaration name: (_) @name) @define.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @define.method
(type_spec name: (_) @name type: (struct_type)) @define.struct
(type_spec name: (_) @name type: (interface_type)) @define.interface
(type_spec name: (_) @name) @define.type
(type_alias name: (_) @name) @define.type
(method_elem name: (_) @name) @define.method
(const_spec name: (identifier) @name) @define.constant
(var_spec name: (identifier) @name) @define.variable

(comment) @leader
(import_spec) @import

(keyed_element . (literal_element (identifier) @label))
(call_expression) @calls
(field_declaration !name type: (_) @inherits)
(interface_type (type_elem . [(type_identifier) (qualified_type)] @inherits .))
[(type_identifier) (qualified_type)] @uses
[(identifier) (selector_expression)] @mention

(parameter_declaration name: (identifier) @local type: (_) @type)
(variadic_parameter_declaration name: (identifier) @local)
(type_parameter_declaration name: (identifier) @local)
(var_spec name: (identifier) @local type: (_) @type)
(var_spec name: (identifier) @local value: (_) @value)
(short_var_declaration left: (expression_list . (identifier) @local) right: (_) @value)
(short_var_declaration left: (expression_list (identifier) @local))
(range_clause left: (expression_list (identifier) @local))
(field_declaration name: (_) @field type: (_) @type)
