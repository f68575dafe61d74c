(class name: (_) @name) @define.class
(module name: (_) @name body: (body_statement [(method) (singleton_method) (singleton_class)])) @define.trait
(module name: (_) @name) @define.namespace
(method name: (_) @name) @define.function
(singleton_method name: (_) @name) @define.function
(assignment left: (constant) @name) @define.constant
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list (simple_symbol) @name @define.property)
  (#any-of? @_macro "attr_reader" "attr_accessor"))
(call
  method: (identifier) @_macro
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
  block: (do_block) @inner
  (#any-of? @_macro "describe" "context" "it" "test")) @define.suite

(comment) @leader
((call !receiver method: (identifier) @_macro) @import
  (#any-of? @_macro "require" "require_relative"))

; A name that is no variable is a call.
[(call) (_variable/identifier)] @calls
(superclass (_) @inherits)
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list [(constant) (scope_resolution)] @inherits)
  (#any-of? @_macro "include" "extend" "prepend"))
[(constant) (scope_resolution)] @uses

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (_) @local)
(keyword_parameter name: (_) @local)
(splat_parameter name: (_) @local)
(hash_splat_parameter name: (_) @local)
(block_parameter name: (_) @local)
(exception_variable (identifier) @local)
(left_assignment_list (identifier) @local)
(for pattern: (identifier) @local)
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local right: (_) @value)
(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field right: (_) @value)
(instance_variable) @field
