(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @inner) @define.method
(class_heritage [(identifier) (member_expression)] @inherits)
(formal_parameters (identifier) @local)
(field_definition property: (_) @field value: (_) @value)
