; What C# says of types. See syntax.Sketcher for the captures.

"this" @self
"base" @super
(alias_qualified_name alias: (_) @root (#eq? @root "global"))
[
  (conditional_access_expression condition: _ @of (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)]))
  (alias_qualified_name alias: (_) @of name: (identifier) @name)
] @select
[(cast_expression type: (_) @type) (as_expression right: (_) @type)] @instance
[(parenthesized_expression (_) @of) (nullable_type type: (_) @of) (postfix_unary_expression (_) @of "!") (with_expression . (_) @of)] @same
(generic_name (identifier) @of (type_argument_list) @args) @generic
(array_type type: (_) @of) @array
(element_access_expression expression: (_) @of) @element
(await_expression (_) @of) @unwrap
[(conditional_expression consequence: (_) @of alternative: (_) @or) (binary_expression left: (_) @of "??" right: (_) @or)] @either
[(null_literal) (throw_expression)] @null
[(string_literal) (interpolated_string_expression) (typeof_expression)] @plain

(method_declaration returns: (_) @result name: (_) @bind)
(method_declaration name: (_) @name parameters: (_) @parameters)
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @bind "=" . (_) @value))
(foreach_statement type: (implicit_type) left: (identifier) @bind right: (_) @each)
[
  (variable_declaration type: (_) @type (variable_declarator name: (_) @bind))
  (property_declaration type: (_) @type name: (_) @bind)
  (parameter type: (_) @type name: (_) @bind)
  (foreach_statement type: (_) @type left: (identifier) @bind)
  (catch_declaration type: (_) @type name: (_) @bind)
  (declaration_expression type: (_) @type name: (_) @bind)
  (declaration_pattern type: (_) @type name: (_) @bind)
  (recursive_pattern type: (_) @type name: (_) @bind)
]
(enum_member_declaration name: (_) @bind @receiver)
(type_parameter name: (_) @hidden)
