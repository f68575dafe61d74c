(class_declaration "interface" name: (_) @name) @define.interface
(class_declaration name: (_) @name (enum_class_body)) @define.enum
(class_declaration name: (_) @name) @define.class
(object_declaration name: (_) @name) @define.class
(function_declaration [(user_type) (nullable_type)] @owner . name: (_) @name) @define.function
(function_declaration name: (_) @name) @define.function
(secondary_constructor "constructor" @name) @define.method
(type_alias type: (_) @name) @define.type
(property_declaration (variable_declaration . (identifier) @name) (getter)) @define.property
(property_declaration
  (modifiers (property_modifier))
  (variable_declaration . (identifier) @name)) @define.constant
(source_file (property_declaration (variable_declaration . (identifier) @name)) @define.variable)

[(line_comment) (block_comment) (annotation)] @leader
(import) @import
(package_header (qualified_identifier) @package)

(call_expression) @calls
(infix_expression . (_) . (identifier) @calls . (_) .)
(callable_reference . (identifier) @uses .)
(delegation_specifier (user_type) @inherits)
(delegation_specifier (constructor_invocation (user_type) @inherits))
(explicit_delegation (user_type) @inherits)
(user_type) @uses
[(primary_expression/identifier) (navigation_expression)] @mention

(type_parameter (identifier) @local)
(parameter (identifier) @local . (_) @type)
(class_parameter (identifier) @field . [(user_type) (nullable_type) (function_type)] @type)
(variable_declaration (identifier) @local . (_) @type)
(property_declaration (variable_declaration (identifier) @local .) (expression) @value)
(lambda_parameters (variable_declaration (identifier) @local .))
(for_statement (variable_declaration (identifier) @local .))
(multi_variable_declaration (variable_declaration (identifier) @local .))
(catch_block (identifier) @local . (user_type) @type)
