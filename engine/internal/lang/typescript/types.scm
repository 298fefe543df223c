; What TypeScript adds to scripttypes.scm, before which it stands.

(this_type) @self.type
(as_expression . (_) . (_) @type) @instance
[(type_annotation (_) @of) (parenthesized_type (_) @of) (readonly_type (_) @of) (literal_type (_) @of)] @same
[(non_null_expression (_) @of) (satisfies_expression . (_) @of) (instantiation_expression . (_) @of)] @same
(generic_type name: (_) @of type_arguments: (_) @args) @generic
(array_type (_) @of) @array
(union_type . (_) @of . (_) @or) @either
((predefined_type) @plain (#any-of? @plain "string" "number" "boolean"))

[
  (function_declaration name: (_) @bind return_type: (_) @result)
  (function_signature name: (_) @bind return_type: (_) @result)
  (method_definition name: (_) @bind return_type: (_) @result)
  (method_signature name: (_) @bind return_type: (_) @result)
  (abstract_method_signature name: (_) @bind return_type: (_) @result)
  (variable_declarator name: (_) @bind !type value: (arrow_function return_type: (_) @result))
  (public_field_definition name: (_) @bind !type value: (arrow_function return_type: (_) @result))
]
[
  (variable_declarator name: (identifier) @bind type: (_) @type)
  (required_parameter pattern: (identifier) @bind type: (_) @type)
  (optional_parameter pattern: (identifier) @bind type: (_) @type)
  (public_field_definition name: (_) @bind type: (_) @type)
  (property_signature name: (_) @bind type: (_) @type)
]
[(public_field_definition name: (_) @bind value: (_) @value) (type_alias_declaration name: (_) @bind value: (_) @value)]
