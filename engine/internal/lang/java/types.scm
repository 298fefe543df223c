; What Java says of types. See syntax.Sketcher for the captures.

(this) @self
(super) @super
(method_reference . (_) @of "new" @same)
(cast_expression type: (_) @type) @instance
[(parenthesized_expression (_) @of) (annotated_type (_) @of .) (wildcard "extends" (_) @of)] @same
(generic_type . (_) @of (type_arguments) @args) @generic
(array_type element: (_) @of) @array
(array_access array: (_) @of) @element
(ternary_expression consequence: (_) @of alternative: (_) @or) @either
(null_literal) @null
[(string_literal) (class_literal) (integral_type) (floating_point_type) (boolean_type)] @plain

(method_declaration type: (_) @result name: (_) @bind)
(method_declaration name: (_) @name parameters: (_) @parameters)
(local_variable_declaration type: (_) @word (variable_declarator name: (_) @bind value: (_) @value) (#eq? @word "var"))
(resource type: (_) @word name: (_) @bind value: (_) @value (#eq? @word "var"))
(enhanced_for_statement type: (_) @word name: (_) @bind value: (_) @each (#eq? @word "var"))
[
  (local_variable_declaration type: (_) @type (variable_declarator name: (_) @bind !dimensions))
  (field_declaration type: (_) @type (variable_declarator name: (_) @bind !dimensions))
  (constant_declaration type: (_) @type (variable_declarator name: (_) @bind !dimensions))
  (formal_parameter type: (_) @type name: (_) @bind)
  (resource type: (_) @type name: (_) @bind)
  (enhanced_for_statement type: (_) @type name: (_) @bind)
  (catch_formal_parameter (catch_type . (_) @type .) name: (_) @bind)
]
(record_declaration parameters: (_ (formal_parameter type: (_) @result name: (_) @bind)))
(enum_constant name: (_) @bind @receiver)
[(object_creation_expression (class_body) @apart) (block (class_declaration) @apart)]
(block [(class_declaration name: (_) @hidden) (record_declaration name: (_) @hidden)])
