; What JavaScript and TypeScript share. Package syntax explains the common captures.

[(comment) (html_comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(template_substitution (_) @hole)
(import_statement) @import

; Declarations

[
  (function_declaration name: (_) @name body: (_) @body)
  (generator_function_declaration name: (_) @name body: (_) @body)
  (method_definition name: (_) @name body: (_) @body)
] @function
(program (expression_statement (call_expression arguments: (_ (function_expression name: (_) @name body: (_) @body) @function))))
(class_declaration name: (_) @name body: (_) @body) @type
[(variable_declarator name: (_) @name) (pair key: (_) @name)] @value
(export_statement "default" value: (_)) @value
(program (expression_statement . (assignment_expression)) @value)

; Scopes

[
  (function_declaration) (generator_function_declaration) (function_expression) (generator_function)
  (arrow_function) (method_definition) (class_static_block)
] @scope.function
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body) (class)] @scope

(function_declaration name: (_) @outside @local)
(generator_function_declaration name: (_) @outside @local)
(function_expression name: (_) @local)
(generator_function name: (_) @local)
(class_declaration name: (_) @outside @local @local.type)
(class name: (_) @local @local.type)
(method_definition name: (_) @outside)
(formal_parameters (_) @local)
(arrow_function parameter: (_) @local)
(lexical_declaration (variable_declarator name: (_) @local))
(variable_declaration (variable_declarator name: (_) @local.function))
(for_in_statement ["let" "const"] left: (_) @local)
(for_in_statement "var" left: (_) @local.function)
(catch_clause parameter: (_) @local)
(import_clause (identifier) @imported)

; Mentions

[
  (identifier) (property_identifier) (private_property_identifier)
  (shorthand_property_identifier) (shorthand_property_identifier_pattern)
] @identifier
(member_expression object: (_) @of property: (_) @member @head) @select
(subscript_expression index: (string) @member @head)
[(shorthand_property_identifier) (shorthand_property_identifier_pattern)] @key
[(pair key: (_) @key) (pair_pattern key: (_) @key) (method_definition name: (_) @key)]

[
  (parenthesized_expression (_) @head)
  (object_pattern (_) @head)
  (array_pattern (_) @head)
  (rest_pattern (_) @head)
  (pair_pattern value: (_) @head)
  (assignment_pattern left: (_) @head)
  (object_assignment_pattern left: (_) @head)
]

(assignment_expression left: (_) @write)
(augmented_assignment_expression left: (_) @write)
(update_expression argument: (_) @write)
(unary_expression "delete" argument: (_) @write)

(call_expression function: (_) @call arguments: (_) @args) @invoke
(call_expression function: (super) @call.exact @mention)
(call_expression function: (member_expression object: (super)) @call.exact)
(call_expression function: (member_expression object: (_) @call property: (_) @word) (#any-of? @word "call" "apply"))
(new_expression constructor: (_) @call arguments: (_)? @args) @new
(decorator (_) @call)

; The modules that a file names

(import_statement source: (_) @module)
(export_statement source: (_) @module)
(call_expression function: (import) arguments: (_ . (string) @module))
(call_expression function: (_) @word arguments: (_ . (string) @module)
  (#match? @word "^(require|(vi|jest)\\.(mock|doMock|requireActual|importActual))$"))

; Layout. The spaces in markup are in jsx.go.

(parenthesized_expression) @layout.through
[(string) (template_string) (regex)] @layout.quotes
(pair key: (string) @layout.key)
(pair_pattern key: (string) @layout.key)
(method_definition name: (string) @layout.key)
[(program (empty_statement) @layout.skip) (statement_block (empty_statement) @layout.skip)]
[(switch_case (empty_statement) @layout.skip) (switch_default (empty_statement) @layout.skip)]
(new_expression arguments: (arguments . "(" . ")") @layout.skip)
[
  (import_statement) (export_statement) (expression_statement) (variable_declaration) (lexical_declaration)
  (do_statement) (break_statement) (continue_statement) (debugger_statement) (return_statement) (throw_statement)
  (named_imports) (export_clause) (class_body) (formal_parameters) (arguments)
  (object) (object_pattern) (array) (array_pattern)
] @layout.separated

; A chain of one logical operator is the same however it is grouped.
(binary_expression left: (binary_expression operator: "&&") @layout.through operator: "&&")
(binary_expression operator: "&&" (parenthesized_expression (binary_expression operator: "&&") @layout.through))
(binary_expression (parenthesized_expression (binary_expression operator: "&&") @layout.through) operator: "&&")
(binary_expression left: (binary_expression operator: "||") @layout.through operator: "||")
(binary_expression operator: "||" (parenthesized_expression (binary_expression operator: "||") @layout.through))
(binary_expression (parenthesized_expression (binary_expression operator: "||") @layout.through) operator: "||")

; Brackets end a chain of "?.", which would else pass over what follows them.
(
  [
    (member_expression object: (parenthesized_expression (_) @word) @layout.keep . ".")
    (subscript_expression object: (parenthesized_expression (_) @word) @layout.keep . "[")
    (call_expression function: (parenthesized_expression [(member_expression) (call_expression)] @word) @layout.keep)
  ]
  (#match? @word "\\A[\\w$.()\\[\\]!\\s]*\\?\\."))

; Lines that govern others

(program (expression_statement . (string) @word .) @governs (#match? @word "\\A.use "))
[(if_statement condition: (_) @guard) (else_clause "else" @guard)]

; Types that are only checked for

(binary_expression operator: "instanceof" right: (_) @passive)
