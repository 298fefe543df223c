; What JavaScript and TypeScript say of types. See syntax.Sketcher for the captures.

(this) @self
(super) @super
(variable_declarator name: (object_pattern [(shorthand_property_identifier_pattern) @name @select (pair_pattern key: (_) @name) @select]) value: (_) @of)
(parenthesized_expression . (_) @of .) @same
(await_expression (_) @of) @unwrap
(subscript_expression object: (_) @of index: [(number) (identifier)]) @element
[(ternary_expression consequence: (_) @of alternative: (_) @or) (binary_expression left: (_) @of ["??" "||"] right: (_) @or)] @either
[(null) (undefined)] @null
[(string) (template_string) (number) (regex) (array)] @plain

(variable_declarator name: (identifier) @bind value: (_) @value)
(assignment_expression left: [(identifier) @bind (member_expression object: (this) property: (_) @bind)] right: (_) @value)
(for_in_statement left: (identifier) @bind "of" right: (_) @each)
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration) (method_definition)] @apart
