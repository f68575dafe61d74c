(function_definition name: (_) @name) @define.function
(class_definition name: (_) @name) @define.class
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @define.type
(expression_statement (assignment left: (identifier) @name) @define.variable)

[(comment) (decorator)] @leader
[(import_statement) (import_from_statement)] @import

(call) @calls
(decorator [(identifier) (attribute)] @calls)
(class_definition superclasses: (argument_list [(identifier) (attribute)] @inherits))
(class_definition superclasses: (argument_list (subscript value: (_) @inherits)))
(generic_type (identifier) @uses)
(type (string (string_content) @uses))
[(primary_expression/identifier) (attribute)] @mention

(parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_parameter . (identifier) @local type: (_) @type)
(typed_default_parameter name: (identifier) @local type: (_) @type)
(assignment left: (identifier) @local type: (_) @type)
(assignment left: (identifier) @local !type right: (_) @value)
(named_expression name: (identifier) @local value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(pattern_list (identifier) @local)
(tuple_pattern (identifier) @local)
(list_splat_pattern (identifier) @local)
(dictionary_splat_pattern (identifier) @local)
(assignment left: (attribute) @field type: (_) @type)
(assignment left: (attribute) @field !type right: (_) @value)
