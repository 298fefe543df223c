; Python's syntax. Package syntax explains the common captures.

(comment) @comment
((expression_statement . [(string) (concatenated_string)] .) @comment
  (#not-match? @comment "^[rR]?[fFtT]"))
(string) @string
(interpolation expression: (_) @hole)
(format_expression expression: (_) @hole)
[(import_statement) (import_from_statement) (future_import_statement)] @import @mention

; Declarations

(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @type
(type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @type
(expression_statement . (assignment)) @value
((expression_statement . (assignment right: (call function: (_) @word))) @counted (#any-of? @word "auto" "enum.auto"))

; Scopes

[(function_definition) (lambda)] @scope.function
(class_definition body: (_) @scope.class)
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
(_ body: (_) . (for_in_clause right: (_) @outside))

(function_definition name: (_) @outside @local)
(function_definition return_type: (_) @outside)
(class_definition name: (_) @local)
(parameters (_) @local)
(lambda_parameters (_) @local)
(typed_parameter . (_) @head type: (_) @outside)
(default_parameter name: (_) @head value: (_) @outside)
(typed_default_parameter name: (_) @head type: (_) @outside value: (_) @outside)
(for_statement left: (_) @local)
(for_in_clause left: (_) @local)
(named_expression name: (_) @local.function)
(global_statement (_) @nonlocal)
(nonlocal_statement (_) @nonlocal)
(case_pattern (dotted_name . (identifier) @local .))
(keyword_pattern (dotted_name . (identifier) @local .))
(splat_pattern (identifier) @local)

; Mentions

(identifier) @identifier
(attribute object: (_) @of attribute: (_) @member @head) @select
(member_type . (_) @of (identifier) @member @head .) @select
(dotted_name (_) (_) @member)
(keyword_argument name: (_) @key)
(keyword_pattern . (identifier) @key)

(parenthesized_expression (_) @head)
[
  (pattern_list (_) @head)
  (tuple_pattern (_) @head)
  (list_pattern (_) @head)
  (list_splat_pattern (_) @head)
  (dictionary_splat_pattern (_) @head)
  (as_pattern_target (_) @head)
  (as_pattern_target [(tuple (_) @head) (list (_) @head)])
  (delete_statement (expression_list (_) @head))
]

(assignment left: (_) @write @local)
(augmented_assignment left: (_) @write @local)
(as_pattern_target) @write @local
(delete_statement (_) @write)

(call function: (_) @call arguments: (_) @args) @invoke
(call function: (attribute object: (call function: (identifier) @word)) @call.exact (#eq? @word "super"))
(call function: (subscript value: [(identifier) @word (attribute attribute: (_) @word)] @head) (#match? @word "^[A-Z]"))
(raise_statement . [(identifier) @word (attribute attribute: (_) @word)] @call (#match? @word "^[A-Z]"))
(decorator [(identifier) (attribute)] @decorate)
(class_definition superclasses: (_ [(identifier) @extends (attribute) @extends (subscript value: (_) @extends)]))

; Operands on which the language calls a method

(comparison_operator ["in" "not in"] . (_) @contains)
[(for_statement right: (_) @iterate) (for_in_clause right: (_) @iterate)]
[(for_statement "async" right: (_) @iterate.async) (for_in_clause "async" right: (_) @iterate.async)]
(with_item value: [(as_pattern . (_) @enter) (_) @enter])
(with_statement "async" (with_clause (with_item value: [(as_pattern . (_) @enter.async) (_) @enter.async])))

; Strings that may name symbols

(type (string) @annotation)
(subscript subscript: (string) @annotation)
(type (binary_operator (string) @annotation))
(call function: [(identifier) @word (attribute attribute: (_) @word)] arguments: (_ . (string) @annotation) (#eq? @word "cast"))
(keyword_argument name: (_) @word value: (string) @annotation (#eq? @word "bound"))
(assignment type: (_) @word right: (string) @annotation (#match? @word "TypeAlias$"))
[(assignment left: (_) @word right: (_ (string) @annotation) (#eq? @word "__all__"))
 (augmented_assignment left: (_) @word right: (_ (string) @annotation))]
(subscript subscript: (list (string) @annotation))
(type (list (string) @annotation))

; Types that are only checked for

(call function: (identifier) @word arguments: (_ . (_) . (_) @passive) (#any-of? @word "isinstance" "issubclass"))
(call function: (identifier) @word arguments: (_ (tuple (_) @passive) .) (#any-of? @word "isinstance" "issubclass"))
(except_clause [(identifier) (attribute)] @passive)
(except_clause (as_pattern . (_) @passive))

; Layout

[(block) (parenthesized_expression)] @layout.through
(string) @layout.quotes
(interpolation expression: (_) @exact "=")
(class_definition superclasses: (argument_list "(" . ")") @layout.skip)
[
  (tuple ["(" ")"] @layout.skip) (tuple_pattern ["(" ")"] @layout.skip) (with_clause ["(" ")"] @layout.skip)
  (import_from_statement ["(" ")"] @layout.skip) (future_import_statement ["(" ")"] @layout.skip)
]
[
  (module) (block) (import_from_statement) (future_import_statement) (with_clause)
  (parameters) (lambda_parameters) (type_parameter) (argument_list)
  (tuple) (expression_list) (list) (set) (dictionary) (list_pattern) (dict_pattern) (class_pattern)
] @layout.separated

; In these, a comma after the only item makes a tuple of it.
[(tuple_pattern . (_) . (_)) (pattern_list . (_) . (_)) (subscript . (_) . (_) . (_))] @layout.separated
[(tuple_pattern . (_) .) (pattern_list . (_) .)] @layout.through

; The grammar reads a type in brackets as an expression, and groups its alternatives otherwise.
[(type) (union_type) (binary_operator operator: "|")] @layout.through
(generic_type (type_parameter) @layout.through)

; Values may define "|" as they please, so brackets that group it to the right count.
(binary_operator
  operator: "|"
  right: (parenthesized_expression [(binary_operator operator: "|") (parenthesized_expression)]) @layout.keep)

; Lines that govern others

[(future_import_statement) (import_from_statement (wildcard_import))] @governs
(module (expression_statement (assignment left: (_) @word)) @governs (#eq? @word "pytestmark"))
[(if_statement condition: (_) @guard) (elif_clause condition: (_) @guard) (else_clause "else" @guard)]
[(try_statement "try" @guard) (except_clause "except" @guard) (finally_clause "finally" @guard)]
[(with_statement (with_clause) @guard) (for_statement right: (_) @guard) (case_clause (case_pattern) @guard)]
