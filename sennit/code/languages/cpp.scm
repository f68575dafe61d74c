; Read before c.scm. A macro such as TEST(Suite, Case) defines its last argument.
(function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list (parameter_declaration !declarator) @name .))
  (#match? @_macro "^[A-Z_]{4,}$")) @define.function
(class_specifier name: (_) @name body: (_)) @define.class
(namespace_definition name: (_) @name) @define.namespace
(alias_declaration name: (_) @name) @define.type
(concept_definition name: (_) @name) @define.type
(field_declaration
  declarator: [
    (function_declarator)
    (pointer_declarator declarator: (function_declarator))
    (reference_declarator (function_declarator))] @name) @define.declaration
(declaration declarator: (reference_declarator (function_declarator)) @name) @define.declaration

(new_expression) @calls
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @inherits)
(qualified_identifier) @uses

(type_parameter_declaration (type_identifier) @local)
(optional_type_parameter_declaration name: (_) @local)
(variadic_type_parameter_declaration (type_identifier) @local)
(optional_parameter_declaration type: (_) @type declarator: (_) @local)
(for_range_loop type: (_) @type declarator: (_) @local)
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @field))
