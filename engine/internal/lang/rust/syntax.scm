; Rust's syntax. Package syntax explains the common captures.

[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(use_declaration) (extern_crate_declaration)] @import
(impl_item) @impl
(mod_item name: (_) @module !body)

; Declarations

[(function_item name: (_) @name body: (_) @body) (function_signature_item name: (_) @name)] @function
(macro_definition name: (_) @name . "{"? @body) @function
[
  (struct_item name: (_) @name body: (field_declaration_list)? @body)
  (enum_item name: (_) @name body: (_) @body)
  (union_item name: (_) @name body: (_) @body)
  (type_item name: (_) @name)
  (associated_type name: (_) @name)
  (impl_item type: (_) @name body: (_) @body)
] @type
(trait_item name: (_) @name body: (_) @body) @interface
[(const_item name: (_) @name) (static_item name: (_) @name) (field_declaration name: (_) @name) (enum_variant name: (_) @name)] @value
(enum_variant !value !body) @counted
(mod_item name: (_) @name body: (_) @body) @namespace

; Scopes. A name with a capital in a pattern is a constant or a variant, and declares nothing.

[(function_item) (function_signature_item) (closure_expression)] @scope.function
[(block) (match_arm) (for_expression) (if_expression) (while_expression)] @scope
(for_expression value: (_) @outside)
(if_expression alternative: (_) @outside)

[(parameter pattern: (_) @local) (closure_parameters (_) @local) (for_expression pattern: (_) @local) (match_pattern . (_) @local)]
[(let_declaration pattern: (_) @local.ordered) (let_condition pattern: (_) @local.ordered)]
[
  (tuple_pattern (_) @head)
  (slice_pattern (_) @head)
  (or_pattern (_) @head)
  (ref_pattern (_) @head)
  (mut_pattern (_) @head)
  (reference_pattern (_) @head)
  (captured_pattern (_) @head)
  (tuple_struct_pattern "(" (_) @head)
  (struct_pattern (field_pattern) @head)
  (field_pattern [(shorthand_field_identifier) (identifier) (tuple_pattern) (tuple_struct_pattern) (struct_pattern)] @head)
]

; Mentions

[(identifier) (field_identifier) (shorthand_field_identifier) (crate) (super)] @identifier
(type_identifier) @identifier @typename
(scoped_identifier path: (self) @identifier)
(field_expression value: (_) @of field: (_) @member @head) @select
[(scoped_identifier path: (_) @of name: (_) @name @head) (scoped_type_identifier path: (_) @of name: (_) @name @head)] @select
[(scoped_identifier !path name: (_) @head) (scoped_type_identifier !path name: (_) @head)]
[(generic_function function: (_) @head) (generic_type type: (_) @head)]

(call_expression function: (_) @call arguments: (_) @args) @invoke
(macro_invocation macro: (_) @call)
[(struct_expression name: (_) @construct) (tuple_struct_pattern type: (_) @construct) (struct_pattern type: (_) @construct)]
[(assignment_expression left: (_) @write) (compound_assignment_expr left: (_) @write)]
[(field_initializer field: (_) @write) (field_pattern name: (field_identifier) @write)]
(impl_item trait: (_) @extends)

; Layout

(parenthesized_expression) @layout.through
(call_expression function: (parenthesized_expression (field_expression)) @layout.keep)
[
  (use_list) (enum_variant_list) (field_declaration_list) (ordered_field_declaration_list) (where_clause)
  (type_parameters) (type_arguments) (parameters) (closure_parameters) (arguments) (match_arm)
  (tuple_expression) (array_expression !length) (field_initializer_list)
  (slice_pattern) (tuple_struct_pattern) (struct_pattern)
] @layout.separated

; In these, a comma after the only item makes a tuple of it.
[(tuple_pattern . (_) . (_)) (tuple_type . (_) . (_))] @layout.separated

; Among a macro's tokens (a,) may be a tuple, but a formatter ends a list of many lines with a comma.
(token_tree "," @layout.skip . ["]" "}"])
((token_tree "," @layout.skip . ")") @word (#match? @word ",\\n\\s*\\)\\z"))

; A formatter gives an arm or a closure braces if it is long, and else takes them away.
(match_arm value: (block ["{" "}"] @layout.skip) @layout.through)
(closure_expression body: (block ["{" "}"] @layout.skip) @layout.through)

; What never ends has the same value with a semicolon.
(expression_statement [(return_expression) (break_expression) (continue_expression)] ";" @layout.skip) @layout.through

; Lines that govern others

(inner_attribute_item (attribute . (_) @word) (#not-any-of? @word "allow" "warn" "deny" "forbid" "doc")) @governs
((use_declaration) @governs (#match? @governs "\\*|\\bas\\s+_\\b"))
