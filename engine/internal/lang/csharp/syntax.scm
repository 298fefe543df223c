; C#'s syntax. Package syntax explains the common captures.

[(comment) (preproc_region) (preproc_endregion) (preproc_pragma)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)] @string
(interpolation (interpolation_brace) . (_) @hole)
(using_directive) @import
[(namespace_declaration name: (_) @space) (file_scoped_namespace_declaration name: (_) @space)]

; The grammar takes an extension block for a constructor.
(constructor_declaration name: (_) @misread (#eq? @misread "extension"))

; Declarations

[
  (class_declaration name: (_) @name body: (_)? @body)
  (struct_declaration name: (_) @name body: (_)? @body)
  (record_declaration name: (_) @name body: (_)? @body)
  (enum_declaration name: (_) @name body: (_)? @body)
  (delegate_declaration name: (_) @name)
] @type
(interface_declaration name: (_) @name body: (_)? @body) @interface
[
  (method_declaration name: (_) @name body: (_)? @body)
  (constructor_declaration name: (_) @name body: (_)? @body)
  (destructor_declaration name: (_) @name body: (_)? @body)
  (operator_declaration "operator" @name body: (_)? @body)
  (conversion_operator_declaration "operator" @name body: (_)? @body)
  (indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body)
] @function
(global_statement (local_function_statement name: (_) @name body: (_)? @body) @function)
[
  (field_declaration (variable_declaration (variable_declarator name: (_) @name) @value))
  (event_field_declaration (variable_declaration (variable_declarator name: (_) @name) @value))
  (property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @value
  (event_declaration name: (_) @name) @value
  (record_declaration (parameter_list (parameter name: (_) @name) @value))
]
(enum_member_declaration name: (_) @name) @value
(enum_member_declaration !value) @counted

; Scopes. A primary constructor's parameters are the locals of its type.

[
  (method_declaration) (constructor_declaration) (destructor_declaration) (operator_declaration) (conversion_operator_declaration)
  (indexer_declaration) (accessor_declaration) (local_function_statement) (lambda_expression) (anonymous_method_expression)
] @scope.function
[
  (compilation_unit) (class_declaration) (struct_declaration) (delegate_declaration) (arrow_expression_clause) (block)
  (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_section) (switch_expression_arm) (query_expression)
] @scope
(foreach_statement right: (_) @outside)

[
  (parameter name: (_) @local)
  (parameter_list name: (_) @local)
  (implicit_parameter) @local
  (variable_declarator name: (_) @local)
  (tuple_pattern name: (_) @local)
  (parenthesized_variable_designation name: (_) @local)
  (foreach_statement left: (identifier) @local)
  (catch_declaration name: (_) @local)
  (declaration_expression name: (_) @local)
  (declaration_pattern name: (_) @local)
  (recursive_pattern name: (_) @local)
  (var_pattern name: (_) @local)
  (local_function_statement name: (_) @local.outer)
  (from_clause name: (_) @local)
  [(let_clause . (identifier) @local) (join_clause . (identifier) @local) (join_into_clause (_) @local)]
]
(type_parameter name: (_) @local.type)

; Mentions

[(identifier) (implicit_parameter)] @identifier
[
  (_ type: [(identifier) @typename (generic_name (identifier) @typename)])
  (method_declaration returns: [(identifier) @typename (generic_name (identifier) @typename)])
  (type_argument_list [(identifier) @typename (generic_name (identifier) @typename)])
  (base_list [(identifier) @typename (generic_name (identifier) @typename)])
  (explicit_interface_specifier [(identifier) @typename (generic_name (identifier) @typename)])
  (as_expression right: (identifier) @typename)
]
[
  (member_access_expression expression: _ @of name: [(identifier) @member (generic_name (identifier) @member)] @head)
  (qualified_name qualifier: (_) @of name: [(identifier) @member (generic_name (identifier) @member)] @head)
] @select
(member_binding_expression name: [(identifier) @member (generic_name (identifier) @member)] @head)
[(generic_name (identifier) @head) (conditional_access_expression (member_binding_expression) @head) (primary_constructor_base_type type: (_) @head)]
[
  (argument name: (_) @key)
  (attribute_argument (assignment_expression left: (identifier) @key))
  (object_creation_expression (initializer_expression (assignment_expression left: (identifier) @key)))
  (implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @key)))
  (assignment_expression right: (initializer_expression (assignment_expression left: (identifier) @key)))
  (with_initializer . (identifier) @key @write)
  (subpattern . (identifier) @key)
]
[(labeled_statement . (identifier) @label) (tuple_element name: (_) @label) (preproc_if condition: (_) @label)]

(invocation_expression function: [(generic_name (identifier) @of) (_)] @call arguments: (_) @args) @invoke
(invocation_expression function: (member_access_expression expression: "base" name: (_) @call.exact))
[(object_creation_expression type: (_) @call arguments: (_)? @args) (attribute name: (_) @call (attribute_argument_list)? @args)] @new
(implicit_object_creation_expression "new" @mention)
(constructor_initializer ["base" "this"] @call.exact @mention)
[(assignment_expression left: (_) @write) (postfix_unary_expression (_) @write ["++" "--"]) (prefix_unary_expression ["++" "--"] (_) @write)]
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @extends)

; Layout

(parenthesized_expression) @layout.through
(member_access_expression expression: (parenthesized_expression (conditional_access_expression)) @layout.keep)
(element_access_expression expression: (parenthesized_expression (conditional_access_expression)) @layout.keep)
[
  (enum_member_declaration_list) (parameter_list) (attribute_list) (initializer_expression) (with_expression)
  (anonymous_object_creation_expression) (switch_expression) (list_pattern) (property_pattern_clause)
] @layout.separated

; Lines that govern others

[(using_directive !name) (extern_alias_directive) (file_scoped_namespace_declaration)] @governs
[(preproc_define) (preproc_undef) (preproc_nullable)] @governs
[(namespace_declaration name: (_) @guard) (preproc_if condition: (_) @guard) (preproc_elif condition: (_) @guard)]
(preproc_else "#else" @guard)
