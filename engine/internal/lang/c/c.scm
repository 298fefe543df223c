; The syntax that C and C++ share, less the preprocessor's. Package syntax explains the common captures.

(comment) @comment
[(string_literal) (char_literal)] @string

; Declarations. Each declarator is one, and the Go code finds its name.

(function_definition declarator: (_) @name body: (_)? @body) @function
[(declaration declarator: (_) @value @name) (field_declaration declarator: (_) @value @name)]
(type_definition declarator: (_) @type @name)
[
  (struct_specifier name: (_)? @name body: (_)? @body)
  (union_specifier name: (_)? @name body: (_)? @body)
  (enum_specifier name: (_)? @name body: (_)? @body)
] @type
(enumerator name: (_) @name) @value
(enumerator !value) @counted

; Scopes. A macro can make any statement look like a declaration, so only the plainest declare locals.

[(compound_statement) (parameter_list)] @scope.function
(for_statement) @scope
(compound_statement (declaration . [(primitive_type) (sized_type_specifier) (struct_specifier)] declarator: (_) @local))
(for_statement initializer: (declaration declarator: (_) @local))
[(init_declarator declarator: (_) @head) (pointer_declarator declarator: (_) @head) (array_declarator declarator: (_) @head)]

; Mentions

[(identifier) (field_identifier)] @identifier
(type_identifier) @identifier @typename
(field_expression argument: (_) @of field: (_) @member @head) @select
(call_expression function: (_) @call arguments: (_) @args) @invoke
[(assignment_expression left: (_) @write) (update_expression argument: (_) @write)]
(field_designator (_) @member @write)

; Layout

(parenthesized_expression) @layout.through
(call_expression function: (parenthesized_expression) @layout.keep)
[(enumerator_list) (initializer_list)] @layout.separated

; A macro may put its arguments where their brackets count.
(
  (call_expression function: (identifier) @word arguments: (argument_list (parenthesized_expression) @layout.keep))
  (#match? @word "\\A[A-Z_][A-Z0-9_]*\\z"))
