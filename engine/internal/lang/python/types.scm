; What Python says of types. See syntax.Sketcher for the captures.

((call function: (identifier) @word) @super (#eq? @word "super"))
((call function: [(identifier) @word (attribute attribute: (_) @word)] arguments: (_ . (_) @type)) @instance (#eq? @word "cast"))
([(identifier) @word (attribute attribute: (_) @word)] @self.type (#eq? @word "Self"))
[(type . (_) @of) (parenthesized_expression . (_) @of) (await (_) @of) (named_expression value: (_) @of)] @same
[(boolean_operator left: (_) @of right: (_) @or) (conditional_expression . (_) @of (_) @or .) (union_type . (_) @of (_) @or .)] @either
(binary_operator left: (_) @of "|" right: (_) @or) @either
(generic_type . (_) @of (type_parameter) @args) @generic
(type (subscript value: (_) @of) @generic @args)
(class_definition superclasses: (_ (subscript value: (_) @of) @same))
(subscript value: (_) @of subscript: (slice)) @same
(subscript value: (_) @of subscript: [(integer) (unary_operator)]) @element
[(type (string) @quoted) (type (subscript subscript: (string) @quoted))]
(none) @null
[(string) (concatenated_string) (integer) (float) (list) (dictionary) (set) (list_comprehension) (dictionary_comprehension)] @plain

(function_definition name: (_) @bind return_type: (_) @result)
(function_definition parameters: (_ . (identifier) @bind @receiver) (#eq? @bind "self"))
(function_definition parameters: (_ . (identifier) @bind @receiver.type) (#eq? @bind "cls"))
[(typed_parameter . (identifier) @bind type: (_) @type) (typed_default_parameter name: (_) @bind type: (_) @type)]
(assignment left: [(identifier) @bind (attribute attribute: (_) @bind)] type: (_) @type (#not-match? @type "(TypeAlias|Final)$"))
(assignment left: [(identifier) @bind (attribute attribute: (_) @bind)] right: (_) @value)
(named_expression name: (_) @bind value: (_) @value)
[(for_statement left: (identifier) @bind right: (_) @each) (for_in_clause left: (identifier) @bind right: (_) @each)]
(with_item value: (as_pattern alias: (_ (identifier) @bind)) @value)
(except_clause (as_pattern . (_) @type alias: (_ (identifier) @bind)))
(type_alias_statement left: (type (identifier) @bind) right: (_) @value)
(function_definition) @apart

; Any function that is called in a condition may be a guard of its first argument's type.
[
  (if_statement condition: (call arguments: (_ . (_) @narrowed)))
  (elif_clause condition: (call arguments: (_ . (_) @narrowed)))
  (while_statement condition: (call arguments: (_ . (_) @narrowed)))
  (if_clause (call arguments: (_ . (_) @narrowed)))
  (assert_statement (call arguments: (_ . (_) @narrowed)))
  (not_operator (call arguments: (_ . (_) @narrowed)))
  (boolean_operator (call arguments: (_ . (_) @narrowed)))
  (conditional_expression (call arguments: (_ . (_) @narrowed)))
  (match_statement subject: (_) @narrowed)
]
((call function: (identifier) @word arguments: (_ . (_) @narrowed)) (#match? @word "^(isinstance|issubclass|type)$"))
