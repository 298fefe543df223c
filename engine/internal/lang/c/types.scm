; What C and C++ say of types. See syntax.Sketcher for the captures. A pointer, an array and a
; reference count as what they lead to, and the Go code finds the names in declarators.

[(cast_expression type: (_) @type) (compound_literal_expression type: (_) @type)] @instance
[
  (parenthesized_expression (_) @of) (pointer_expression argument: (_) @of) (type_descriptor type: (_) @of)
  (struct_specifier name: (_) @of) (union_specifier name: (_) @of) (enum_specifier name: (_) @of)
] @same
(subscript_expression argument: (_) @of) @element
[(primitive_type) (sized_type_specifier)] @plain
