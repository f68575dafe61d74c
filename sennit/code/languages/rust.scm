(function_item name: (_) @name) @define.function
(function_signature_item name: (_) @name) @define.function
(struct_item name: (_) @name) @define.struct
(union_item name: (_) @name) @define.struct
(enum_item name: (_) @name) @define.enum
(trait_item name: (_) @name) @define.trait
(type_item name: (_) @name) @define.type
(const_item name: (_) @name) @define.constant
(static_item name: (_) @name) @define.constant
(macro_definition name: (_) @name) @define.macro
(mod_item name: (_) @name body: (_)) @define.namespace
(impl_item type: (_) @name) @define.extension

[(line_comment) (block_comment) (attribute_item)] @leader
[(use_declaration) (mod_item !body)] @import

(enum_variant name: (_) @label)
(type_binding name: (_) @label)
(call_expression) @calls
(macro_invocation macro: (_) @calls)
(impl_item trait: (_) @inherits)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @inherits))
[(type_identifier) (scoped_type_identifier)] @uses
[(identifier) (scoped_identifier)] @mention

(type_parameter name: (_) @local)
(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local value: (_)? @value)
(closure_parameters (identifier) @local)
(for_expression pattern: (identifier) @local)
(tuple_pattern (identifier) @local)
(tuple_struct_pattern "(" (identifier) @local)
(field_declaration name: (_) @field type: (_) @type)
