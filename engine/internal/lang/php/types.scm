; What PHP says of types. See syntax.Sketcher for the captures.

((variable_name) @self (#eq? @self "$this"))
(relative_scope "parent") @super
(relative_scope) @self.type
(scoped_property_access_expression scope: (_) @of name: (variable_name (name) @name)) @select

; What is called or made is not known where a value gives it.
([(function_call_expression function: (_) @word) (object_creation_expression . (_) @word)] @unknown
  (#not-match? @word "^[\\\\\\pL\\w]+$"))
[(parenthesized_expression (_) @of) (optional_type (_) @of) (named_type (_) @of) (clone_expression (_) @of) (type_list . (_) @of .)] @same
[
  (conditional_expression body: (_) @of alternative: (_) @or)
  (binary_expression left: (_) @of operator: "??" right: (_) @or)
  (union_type . (_) @of . (_) @or .)
] @either
[(null) (throw_expression)] @null
((primitive_type) @null (#any-of? @null "null" "false"))

[(function_definition name: (_) @bind return_type: (_) @result) (method_declaration name: (_) @bind return_type: (_) @result)]
[
  (simple_parameter type: (_) @type name: (_) @bind)
  (property_promotion_parameter type: (_) @type name: (_) @bind)
  (property_promotion_parameter type: (_) @type name: (variable_name (name) @bind))
  (property_declaration type: (_) @type (property_element name: (variable_name (name) @bind)))
]
(catch_clause type: (_) @type name: (_) @bind)
(assignment_expression left: (variable_name) @bind right: (_) @value)
(foreach_statement . (_) @each . [(variable_name) @bind (pair (variable_name) @bind .)])
(enum_case name: (_) @bind @receiver)
(anonymous_class body: (_) @apart)
