; What Kotlin says of types. See syntax.Sketcher for the captures.

(this_expression (identifier)) @unknown
[(this_expression) "this"] @self
[(super_expression) "super"] @super
((identifier) @null (#eq? @null "null"))
(call_expression . (call_expression) @of . (annotated_lambda)) @same
(infix_expression . (_) @of . (identifier) @name) @call
(as_expression right: (_) @type) @instance
[(parenthesized_expression (_) @of) (nullable_type (_) @of .) (type_projection (_) @of .) (unary_expression argument: (_) @of operator: "!!")] @same
(index_expression . (_) @of) @element
(binary_expression left: (_) @of operator: "?:" right: (_) @or) @either
[(return_expression) (throw_expression)] @null

(function_declaration name: (_) @bind (function_value_parameters) . [(user_type) (nullable_type) (function_type)] @result)
(function_declaration name: (_) @bind (function_body "=" (_) @result.value))
[
  (parameter . (identifier) @bind (_) @type)
  (class_parameter (identifier) @bind ":" . (_) @type)
  (catch_block (identifier) @bind . (_) @type)
]
(property_declaration (variable_declaration . (identifier) @bind .) "=" . (_) @value)
(property_declaration (variable_declaration . (identifier) @bind .) (property_delegate (call_expression (identifier) @word (annotated_lambda (lambda_literal (_) @value .)))) (#eq? @word "lazy"))
(when_subject (variable_declaration . (identifier) @bind .) (_) @value)
(for_statement (variable_declaration . (identifier) @bind .) "in" . (_) @each)
(variable_declaration . (identifier) @bind (_) @type)
(type_alias type: (_) @bind "=" (_) @value)
(enum_entry (identifier) @bind @receiver)

; In these, "this" is something else.
[(object_literal (class_body) @apart) (block (class_declaration) @apart)]
(call_expression
  [(identifier) @word (navigation_expression (identifier) @word .) (call_expression . (identifier) @word)]
  (annotated_lambda) @apart
  (#match? @word "^(apply|run|with|build[A-Z].*)$"))
[(type_parameter (identifier) @hidden) (block (class_declaration name: (_) @hidden))]
[(is_expression left: (_) @narrowed) (as_expression left: (_) @narrowed) (when_subject (_) @narrowed)]
