; What Rust says of types. See syntax.Sketcher for the captures.

(self) @self
([(identifier) (type_identifier)] @self.type (#eq? @self.type "Self"))
(struct_expression name: (_) @of body: (_ (field_initializer field: (_) @name) @select))
(struct_expression name: (_) @of body: (_ (shorthand_field_initializer (_) @name) @select))
(struct_pattern type: (_) @of (field_pattern name: (_) @name) @select)
((call_expression function: (field_expression value: (_) @of field: (_) @word)) @element (#any-of? @word "unwrap" "expect"))
((call_expression function: (field_expression value: (_) @of field: (_) @word)) @same (#any-of? @word "clone" "iter" "iter_mut" "into_iter"))
[(struct_expression name: (_) @type) (type_cast_expression type: (_) @type)] @instance
[
  (parenthesized_expression (_) @of) (reference_expression value: (_) @of) (await_expression (_) @of) (unary_expression "*" (_) @of)
  (reference_type type: (_) @of) (dynamic_type trait: (_) @of) (abstract_type trait: (_) @of)
  (generic_function function: (_) @of) (generic_type_with_turbofish type: (_) @of)
] @same
[(try_expression (_) @of) (index_expression . (_) @of . [(identifier) (integer_literal)])] @element
(generic_type type: (_) @of type_arguments: (_) @args) @generic
(array_type element: (_) @of) @array
[(string_literal) (primitive_type)] @plain

[(function_item name: (_) @bind return_type: (_) @result) (function_signature_item name: (_) @bind return_type: (_) @result)]
[
  (parameter pattern: (identifier) @bind type: (_) @type)
  (let_declaration pattern: (identifier) @bind type: (_) @type)
  (field_declaration name: (_) @bind type: (_) @type)
  (const_item name: (_) @bind type: (_) @type)
  (static_item name: (_) @bind type: (_) @type)
]
[(let_declaration pattern: (identifier) @bind value: (_) @value) (type_item name: (_) @bind type: (_) @value)]
(for_expression pattern: (identifier) @bind value: (_) @each)
(let_condition pattern: (tuple_struct_pattern type: (_) @word . (identifier) @bind .) value: (_) @each (#any-of? @word "Some" "Ok"))
(enum_variant name: (_) @bind @receiver)
(block (impl_item) @apart)
[(type_parameter name: (_) @hidden) (block [(const_item name: (_) @hidden) (function_item name: (_) @hidden) (struct_item name: (_) @hidden)])]
