; What TypeScript adds.

(template_literal_type) @string
(template_type (_) @hole)

; The grammar takes this modifier for a field's name if another comes before it.
(public_field_definition name: (_) @misread !type !value (#eq? @misread "accessor"))

; Declarations

[(function_signature name: (_) @name) (method_signature name: (_) @name @key) (abstract_method_signature name: (_) @name @key)] @function
[(abstract_class_declaration name: (_) @name body: (_) @body) (enum_declaration name: (_) @name body: (_) @body)] @type
(type_alias_declaration name: (_) @name) @type
(interface_declaration name: (_) @name body: (_) @body) @interface
[(public_field_definition name: (_) @name @key) (property_signature name: (_) @name @key) (enum_assignment name: (_) @name @key)] @value
(enum_body name: (_) @name @key @value @counted)
[(internal_module name: (_) @name body: (_) @body) (module name: (_) @name body: (_)? @body)] @namespace

; Scopes

[
  (function_signature) (method_signature) (abstract_method_signature) (call_signature) (construct_signature)
  (function_type) (constructor_type)
] @scope.function
[
  (class_declaration) (abstract_class_declaration) (interface_declaration) (type_alias_declaration)
  (index_signature) (conditional_type)
] @scope

[
  (abstract_class_declaration name: (_) @outside @local @local.type)
  (enum_declaration name: (_) @local @local.type)
  (interface_declaration name: (_) @outside @local.type)
  (type_alias_declaration name: (_) @outside @local.type)
]
[(type_parameter name: (_) @local.type) (mapped_type_clause name: (_) @local.type) (infer_type . (_) @local.type)]
(index_signature name: (_) @local)
[(required_parameter pattern: (_) @head) (optional_parameter pattern: (_) @head)]
(tuple_type [(required_parameter name: (_) @label) (optional_parameter name: (_) @label)])

; Mentions

(type_identifier) @identifier @typename
(nested_type_identifier module: (_) @of name: (_) @member @head) @select
(nested_identifier object: (_) @of property: (_) @member @head) @select
(lookup_type (literal_type (string) @member))
[(non_null_expression (_) @head) (generic_type name: (_) @head) (instantiation_expression . (_) @head)]
[(extends_clause value: (_) @extends) (implements_clause (_) @extends) (extends_type_clause type: (_) @extends)]
(import_require_clause source: (_) @module)

; Layout

(parenthesized_type) @layout.through
(union_type . "|" @layout.skip . (_) .) @layout.through
(arrow_function parameters: (formal_parameters . (required_parameter !type !value pattern: (identifier)) @layout.through .) @layout.through)
[(property_signature name: (string) @layout.key) (public_field_definition name: (string) @layout.key)]
[(enum_assignment name: (string) @layout.key) (enum_body name: (string) @layout.key)]
[
  (function_signature) (ambient_declaration) (import_alias) (type_alias_declaration)
  (enum_body) (interface_body) (object_type) (tuple_type) (type_arguments) (type_parameters)
] @layout.separated

; Lines that govern others

[(module name: (string) @guard) (ambient_declaration "global" @guard)]
