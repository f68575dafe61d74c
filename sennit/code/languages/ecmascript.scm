; What JavaScript and TypeScript share.
(function_declaration name: (_) @name) @define.function
(generator_function_declaration name: (_) @name) @define.function
(class_declaration name: (_) @name) @define.class
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @define.method
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @inner) @define.function
(variable_declarator name: (identifier) @name value: (class) @inner) @define.class
(assignment_expression
  left: (member_expression) @name
  right: [(arrow_function) (function_expression) (generator_function)] @inner) @define.function
(assignment_expression
  left: (member_expression) @name
  right: (assignment_expression right: [(arrow_function) (function_expression)] @inner)) @define.function
(assignment_expression left: (member_expression) @name right: (class) @inner) @define.class
(pair
  key: (property_identifier) @name
  value: [(arrow_function) (function_expression)] @inner) @define.method
(program (_ (variable_declarator name: (identifier) @name) @define.variable))
(export_statement (_ (variable_declarator name: (identifier) @name) @define.variable))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (identifier) @_exports) @name
      (#eq? @_exports "exports")) @define.variable))
(export_statement "default" @name value: [(arrow_function) (function_expression)] @inner) @define.function
(export_statement "default" @name value: (class) @inner) @define.class
(call_expression
  function: (identifier) @_test
  arguments: (arguments . (string) @name [(arrow_function) (function_expression)])
  (#any-of? @_test "describe" "it" "test" "suite")) @define.suite

[(comment) (decorator)] @leader
[(import_statement) (export_statement source: (_))] @import
(variable_declarator
  value: [
    (call_expression function: (identifier) @_require)
    (member_expression object: (call_expression function: (identifier) @_require))]
  (#eq? @_require "require")) @import
(call_expression function: (identifier) @_require (#eq? @_require "require")) @import
(call_expression function: (import)) @import

[(call_expression) (new_expression)] @calls
[(identifier) (shorthand_property_identifier) (member_expression)] @mention

(variable_declarator name: (identifier) @local value: (_)? @value)
(arrow_function parameter: (identifier) @local)
(shorthand_property_identifier_pattern) @local
(array_pattern (identifier) @local)
(rest_pattern (identifier) @local)
(pair_pattern value: (identifier) @local)
(assignment_pattern left: (identifier) @local)
(for_in_statement left: (identifier) @local)
(catch_clause parameter: (identifier) @local)
(assignment_expression left: (member_expression object: (this)) @field right: (_) @value)
