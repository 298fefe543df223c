; What C++ adds to c.scm.

(raw_string_literal) @string

[(class_specifier name: (_)? @name body: (_)? @body) (alias_declaration name: (_) @name) (concept_definition name: (_) @name)] @type
(namespace_definition name: (_)? @name body: (_) @body) @namespace
(lambda_expression) @scope.function

(namespace_identifier) @identifier @typename
[(qualified_identifier name: (_) @head) (template_type name: (_) @head) (template_function name: (_) @head) (template_method name: (_) @head)]
[(template_method name: (_) @member) (dependent_name (_) @head)]
(base_class_clause (_) @extends)
[(new_expression type: (_) @call) (compound_literal_expression type: (_) @call) (field_initializer . (_) @call)]
(call_expression
  function: [
    (template_function name: (_) @maker arguments: (_ . (type_descriptor type: (_) @call)))
    (qualified_identifier name: (template_function name: (_) @maker arguments: (_ . (type_descriptor type: (_) @call))))
  ]
  (#any-of? @maker "make_unique" "make_shared" "allocate_shared" "make_optional"))

; The signs that may run an operator of a class.
[
  (binary_expression operator: _ @operator)
  (assignment_expression operator: _ @operator)
  (unary_expression operator: _ @operator)
  (update_expression operator: _ @operator)
  (pointer_expression operator: _ @operator)
  (field_expression operator: "->" @operator)
  (subscript_argument_list "[" @operator)
]

; Brackets make a reference of a name's type.
(decltype (parenthesized_expression) @layout.keep)

; Lines that govern others

[(using_declaration) (namespace_alias_definition)] @governs
[(field_declaration_list (access_specifier) @guard) (namespace_definition name: (_) @guard)]
(linkage_specification value: (_) @guard)
