; Kotlin's syntax. Package syntax explains the common captures.

[(line_comment) (block_comment)] @comment
[(string_literal) (multiline_string_literal) (character_literal)] @string
(interpolation (_) @hole)
[(import) (package_header)] @import

; The grammar takes some annotated declarations for expressions.
(infix_expression (identifier) @misread (#any-of? @misread "class" "interface" "object" "fun" "val" "var"))

; Declarations

(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
[
  (class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body)
  (object_declaration name: (_) @name (class_body)? @body)
  (type_alias type: (_) @name)
] @type
[
  (function_declaration name: (_) @name (function_body)? @body)
  (secondary_constructor "constructor" @name (block)? @body)
  (anonymous_initializer "init" @name (block) @body)
] @function
[
  (property_declaration (variable_declaration . (identifier) @name))
  (class_parameter ["val" "var"] . (identifier) @name)
  (enum_entry (identifier) @name)
] @value

; Scopes. A primary constructor's parameters are the locals of its class, but not of its methods.

[
  (function_declaration) (secondary_constructor) (anonymous_initializer) (getter) (setter)
  (lambda_literal) (anonymous_function) (object_literal)
] @scope.function
(enum_entry (class_body) @scope.function)
[(class_declaration) (block) (for_statement) (catch_block) (when_expression)] @scope
(class_declaration (_ [(function_declaration) (getter) (setter)] @scope.closed))
(class_declaration (_ (property_declaration [(getter) (setter)] @scope.closed)))
(for_statement "in" . (_) @outside)

[
  (parameter . (identifier) @local)
  (class_parameter (identifier) @local ":")
  (lambda_parameters (variable_declaration . (identifier) @local))
  (for_statement (variable_declaration . (identifier) @local))
  (when_subject (variable_declaration . (identifier) @local))
  (multi_variable_declaration (variable_declaration . (identifier) @local))
  (property_declaration (variable_declaration . (identifier) @head) @local.ordered)
  (catch_block (identifier) @local)
  (setter (identifier) @local)
]
[(block (function_declaration name: (_) @local.outer)) (lambda_literal (function_declaration name: (_) @local.outer))]
(type_parameter (identifier) @local.type)

; Mentions

(identifier) @identifier
(user_type (identifier) @typename)
(navigation_expression . (_) @of ["." "?." "::"] (identifier) @member @head) @select
(user_type "." (identifier) @member)
[(user_type (identifier) @head .) (user_type (identifier) @head . (type_arguments) .)]
(value_argument . (identifier) @key "=")
[(return_expression label: (_) @label) (this_expression (identifier) @label) (super_expression (identifier) @label)]

(call_expression . (_) @call [(value_arguments) (annotated_lambda)]? @args) @invoke
(constructor_invocation . (_) @of (value_arguments) @args) @new
(call_expression . (navigation_expression . (super_expression) (identifier) @call.exact))
(infix_expression . (_) . (identifier) @call @member)
(annotation (constructor_invocation (user_type) @call))
(constructor_delegation_call ["this" "super"] @call.exact @mention)
[(assignment left: (_) @write) (unary_expression argument: (_) @write operator: ["++" "--"])]
(delegation_specifier [(user_type) @extends (constructor_invocation (user_type) @extends) (explicit_delegation . (user_type) @extends)])

; Layout

(parenthesized_expression) @layout.through
(call_expression . (parenthesized_expression (navigation_expression)) @layout.keep)
[
  (source_file) (package_header) (import) (class_body) (enum_class_body) (block) (lambda_literal) (when_entry)
  (type_parameters) (class_parameters) (function_value_parameters) (function_type_parameters) (lambda_parameters)
  (multi_variable_declaration) (value_arguments) (type_arguments) (index_expression) (collection_literal)
] @layout.separated

; Outside brackets, each of these starts a statement if it starts a line.
[(binary_expression ["+" "-"] @opener) (index_expression "[" @opener)]

; Lines that govern others

[(package_header) (file_annotation) (import "*")] @governs
(companion_object "companion" @guard)
