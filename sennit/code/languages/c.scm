(function_definition declarator: (_) @name) @define.function
(declaration
  declarator: [
    (function_declarator)
    (pointer_declarator declarator: (function_declarator))] @name) @define.declaration
(type_definition type: (struct_specifier body: (_)) @inner declarator: (_) @name) @define.struct
(type_definition type: (enum_specifier body: (_)) @inner declarator: (_) @name) @define.enum
(type_definition declarator: (_) @name) @define.type
(struct_specifier name: (_) @name body: (_)) @define.struct
(union_specifier name: (_) @name body: (_)) @define.struct
(enum_specifier name: (_) @name body: (_)) @define.enum
(preproc_def name: (_) @name value: (_)) @define.macro
(preproc_function_def name: (_) @name) @define.macro
(declaration declarator: (init_declarator declarator: (_) @name)) @define.variable

(comment) @leader
(preproc_include) @import

(enumerator name: (_) @label)
(preproc_ifdef name: (_) @label)
(call_expression) @calls
(type_identifier) @uses
(identifier) @mention

(parameter_declaration type: (_) @type declarator: (_) @local)
(declaration type: (_) @type declarator: [(identifier) (pointer_declarator) (array_declarator)] @local)
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @local value: (_) @value))
(field_declaration type: (_) @type declarator: [(field_identifier) (pointer_declarator)] @field)
