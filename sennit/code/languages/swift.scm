(class_declaration declaration_kind: "struct" name: (_) @name) @define.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @define.enum
(class_declaration declaration_kind: "extension" name: (_) @name) @define.extension
(class_declaration name: (_) @name) @define.class
(protocol_declaration name: (_) @name) @define.interface
(function_declaration "func" . _ @name) @define.function
(protocol_function_declaration "func" . _ @name) @define.function
(init_declaration "init" @name) @define.method
(deinit_declaration "deinit" @name) @define.method
(subscript_declaration "subscript" @name) @define.method
(typealias_declaration "typealias" . (_) @name) @define.type
(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_) @inner) @define.property
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @define.variable)

[(comment) (multiline_comment) (attribute)] @leader
(import_declaration) @import

(call_expression) @calls
(inheritance_specifier inherits_from: (_) @inherits)
(user_type) @uses
(navigation_expression) @mention

(type_parameter . (type_identifier) @local)
(parameter (simple_identifier) @local . ":" . (_) @type)
(lambda_parameter name: (simple_identifier) @local)
(property_declaration name: (pattern (simple_identifier) @local) (type_annotation) @type)
(property_declaration name: (pattern (simple_identifier) @local) value: (_) @value)
(for_statement item: (pattern (simple_identifier) @local))
(if_statement bound_identifier: (_) @local)
(guard_statement bound_identifier: (_) @local)
