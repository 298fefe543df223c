; Ruby's syntax. Package syntax explains the common captures.

(comment) @comment
[(string) (simple_symbol) (delimited_symbol) (bare_string) (bare_symbol) (heredoc_body) (regex) (subshell)] @string
(uninterpreted) @string
(interpolation (_) @hole)
(call !receiver method: (_) @word arguments: (_ . (string) @module .) (#any-of? @word "require" "require_relative")) @import

; Declarations. Those that calls make, such as attr_reader, are added in Go.

[(class name: (_) @name) (module name: (_) @name)] @type
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
(assignment left: (constant) @name) @value
(call !receiver method: (identifier) arguments: (_ . (simple_symbol))) @macro

; Scopes. A variable begins where it is first assigned, and a block sees those around it.

[(method) (singleton_method)] @scope.function @scope.closed
[(program) (class) (module) (singleton_class)] @scope @scope.closed
[(block) (do_block) (lambda)] @scope
[
  (method_parameters (identifier) @local)
  (block_parameters (identifier) @local)
  (lambda_parameters (identifier) @local)
  (destructured_parameter (identifier) @local)
  (optional_parameter name: (_) @local)
  (keyword_parameter name: (_) @local)
  (splat_parameter name: (_) @local)
  (hash_splat_parameter name: (_) @local)
  (block_parameter name: (_) @local)
]
[
  (assignment left: (identifier) @local.first)
  (operator_assignment left: (identifier) @local.first)
  (left_assignment_list (identifier) @local.first)
  (destructured_left_assignment (identifier) @local.first)
  (rest_assignment (identifier) @local.first)
  (exception_variable (identifier) @local.first)
  (for pattern: (identifier) @local.first)
  (in_clause pattern: (identifier) @local.first)
  (array_pattern (identifier) @local.first)
  (as_pattern name: (_) @local.first)
  (keyword_pattern value: (identifier) @local.first)
  (keyword_pattern key: (hash_key_symbol) @local.first !value)
]

; Mentions

[(identifier) (constant) (hash_key_symbol)] @identifier
[(super) (instance_variable)] @mention
(call receiver: (_) @of method: (_) @member @head arguments: (_)? @args) @invoke
(call !receiver method: (_) @of @head arguments: (_)? @args) @invoke
(scope_resolution scope: (_) @of name: (_) @member @head) @select
(scope_resolution !scope name: (_) @head)
(pair key: (hash_key_symbol) @key value: (_))

[(assignment left: (_) @write) (operator_assignment left: (_) @write) (left_assignment_list (_) @write)]
(superclass (_) @extends)
(call !receiver method: (_) @word arguments: (_ [(constant) (scope_resolution)] @extends) (#any-of? @word "include" "prepend"))
(call receiver: [(constant) (scope_resolution)] @call method: (_) @word (#eq? @word "new"))
(call !receiver method: (_) @word arguments: (_ . [(constant) (scope_resolution)] @call) (#eq? @word "raise"))

; Layout

(parenthesized_statements . (_) .) @layout.through
((string) @layout.quotes (#not-match? @layout.quotes "\\A%|\\\\"))
[(argument_list ["(" ")"] @layout.skip) (method_parameters ["(" ")"] @layout.skip)]
(empty_statement) @layout.skip
[
  (program) (class) (module) (singleton_class) (method) (singleton_method) (body_statement) (block_body)
  (begin) (then) (else) (do) (argument_list) (method_parameters) (array) (hash)
] @layout.separated

; Lines that govern others

(body_statement (identifier) @guard (#any-of? @guard "public" "private" "protected" "module_function"))
[(singleton_class value: (_) @guard) (if condition: (_) @guard) (unless condition: (_) @guard) (else "else" @guard)]
((call !receiver method: (_) @word) @governs (#eq? @word "using"))
