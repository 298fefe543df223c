; PHP's syntax. Package syntax explains the common captures.

(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc) (text)] @string
[
  (encapsed_string [(variable_name) (member_access_expression) (member_call_expression) (subscript_expression)] @hole)
  (heredoc_body [(variable_name) (member_access_expression) (member_call_expression) (subscript_expression)] @hole)
]
(namespace_use_declaration) @import
(namespace_definition) @space
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @require

; Declarations

[
  (class_declaration name: (_) @name body: (_) @body)
  (trait_declaration name: (_) @name body: (_) @body)
  (enum_declaration name: (_) @name body: (_) @body)
] @type
(interface_declaration name: (_) @name body: (_) @body) @interface
[(function_definition name: (_) @name body: (_) @body) (method_declaration name: (_) @name body: (_)? @body)] @function
[(property_element name: (variable_name (name) @name)) (const_element . (name) @name) (enum_case name: (_) @name)] @value

; Scopes. Only variables are locals, and each is known by its dollar.

[(function_definition) (method_declaration)] @scope.closed
[(function_definition) (method_declaration) (anonymous_function) (arrow_function) (anonymous_class)] @scope.function
(program) @scope
[
  (simple_parameter name: (_) @local)
  (variadic_parameter name: (_) @local)
  (property_promotion_parameter name: (_) @local)
]
[
  (assignment_expression left: (variable_name) @local.first)
  (foreach_statement "as" . [(variable_name) @local.first (pair (variable_name) @local.first)])
  (list_literal (variable_name) @local.first)
  (catch_clause name: (_) @local.first)
]

; Mentions

[(name) (variable_name)] @identifier
(named_type (name) @typename)
[
  (member_access_expression object: (_) @of name: [(name) @member @head (_) @name])
  (nullsafe_member_access_expression object: (_) @of name: [(name) @member @head (_) @name])
  (class_constant_access_expression . (_) @of "::" (name) @member @head)
] @select
(scoped_property_access_expression name: (variable_name (name) @member @head) @head)
[
  (member_call_expression object: (_) @of name: [(name) @member @call (_) @name] arguments: (_) @args)
  (nullsafe_member_call_expression object: (_) @of name: [(name) @member @call (_) @name] arguments: (_) @args)
  (scoped_call_expression scope: (_) @of name: [(name) @member @call (_) @name] arguments: (_) @args)
] @invoke
(qualified_name (name) @head)
(argument name: (_) @key)
[(namespace_name (name) @label) (named_label_statement (name) @label) (goto_statement (name) @label)]

(scoped_call_expression scope: (relative_scope "parent") name: (name) @call.exact)
(function_call_expression function: (_) @call arguments: (_) @args) @invoke
(object_creation_expression . [(name) @call (qualified_name) @call (_) @of] (arguments)? @args) @new
(attribute . [(name) @call (qualified_name) @call (_) @of] parameters: (_)? @args) @new
[(assignment_expression left: (_) @write) (augmented_assignment_expression left: (_) @write) (update_expression (_) @write)]
[(base_clause (_) @extends) (class_interface_clause (_) @extends) (use_declaration [(name) (qualified_name)] @extends)]

; Layout

(parenthesized_expression) @layout.through
(text_interpolation) @exact
(function_call_expression function: (parenthesized_expression) @layout.keep)
((string) @layout.quotes (#not-match? @layout.quotes "[\\\\$]"))
((encapsed_string) @layout.quotes (#not-match? @layout.quotes "[\\\\$]"))
[
  (namespace_use_group) (formal_parameters) (anonymous_function_use_clause) (arguments) (attribute_group)
  (array_creation_expression) (list_literal) (match_block) (match_condition_list) (unset_statement)
] @layout.separated

; Lines that govern others

(declare_statement) @governs
(program (namespace_definition !body) @guard)
[(namespace_definition name: (_) @guard body: (_)) (if_statement condition: (_) @guard) (else_clause "else" @guard)]
