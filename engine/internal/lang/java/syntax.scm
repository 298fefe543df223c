; Java's syntax. Package syntax explains the common captures.

[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(import_declaration) (package_declaration)] @import

; Declarations

[
  (class_declaration name: (_) @name body: (_) @body)
  (enum_declaration name: (_) @name body: (_) @body)
  (record_declaration name: (_) @name body: (_) @body)
] @type
[(interface_declaration name: (_) @name body: (_) @body) (annotation_type_declaration name: (_) @name body: (_) @body)] @interface
[
  (method_declaration name: (_) @name body: (_)? @body)
  (constructor_declaration name: (_) @name body: (_) @body)
  (compact_constructor_declaration name: (_) @name body: (_) @body)
  (annotation_type_element_declaration name: (_) @name)
] @function
[
  (field_declaration (variable_declarator name: (_) @name) @value)
  (constant_declaration (variable_declarator name: (_) @name) @value)
  (enum_constant name: (_) @name) @value
  (record_declaration parameters: (_ [(formal_parameter name: (_) @name) (spread_parameter (variable_declarator name: (_) @name))] @value))
]

; Scopes. What an anonymous class declares belongs to the code around it.

[(method_declaration) (constructor_declaration) (compact_constructor_declaration) (lambda_expression) (static_initializer)] @scope.function
[(object_creation_expression (class_body) @scope.function) (enum_constant body: (_) @scope.function) (class_body (block) @scope.function)]
[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block)] @scope
(enhanced_for_statement value: (_) @outside)

[
  (formal_parameter name: (_) @local)
  (spread_parameter (variable_declarator name: (_) @local))
  (catch_formal_parameter name: (_) @local)
  (enhanced_for_statement name: (_) @local)
  (lambda_expression parameters: [(identifier) @local (inferred_parameters (_) @local)])
  (local_variable_declaration (variable_declarator name: (_) @local.ordered))
  (resource name: (_) @local.ordered)
]
(type_parameter (type_identifier) @local.type)

; Mentions

(identifier) @identifier
(type_identifier) @identifier @typename
[
  (field_access object: (_) @of field: (_) @member @head)
  (scoped_identifier scope: (_) @of name: (_) @member @head)
  (scoped_type_identifier . (_) @of "." (type_identifier) @member @head)
  (method_reference . (_) @of "::" (identifier) @member)
] @select
(generic_type . (_) @head)
[(labeled_statement (identifier) @label) (break_statement (_) @label) (continue_statement (_) @label)]

(method_invocation object: (_) @of name: (_) @member @call arguments: (_) @args) @invoke
(method_invocation !object name: (_) @call arguments: (_) @args) @invoke
(method_invocation object: (super) name: (_) @call.exact)
(object_creation_expression type: (_) @call arguments: (_) @args) @new
[(annotation name: (_) @of arguments: (_) @args) (marker_annotation name: (_) @of)] @new
(explicit_constructor_invocation constructor: (_) @call.exact @mention)
(method_reference "new" @call @mention)
[(assignment_expression left: (_) @write) (update_expression (_) @write) (element_value_pair key: (_) @write)]
[(superclass (_) @extends) (super_interfaces (_ (_) @extends)) (extends_interfaces (_ (_) @extends))]

; Layout

(parenthesized_expression) @layout.through
[
  (program) (class_body) (interface_body) (enum_body) (enum_body_declarations) (formal_parameters)
  (array_initializer) (element_value_array_initializer) (resource_specification)
] @layout.separated

; Lines that govern others

[(package_declaration) (import_declaration (asterisk))] @governs

; Types that are only checked for

(instanceof_expression right: (_) @passive)
