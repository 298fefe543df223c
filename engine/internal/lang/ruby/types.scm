; What Ruby says of types. See syntax.Sketcher for the captures.

(call receiver: (_) @type method: (_) @word (#eq? @word "new")) @instance
(call receiver: (_) @of method: (_) @word (#any-of? @word "freeze" "dup" "clone" "tap")) @same
(parenthesized_statements . (_) @of .) @same
(conditional consequence: (_) @of alternative: (_) @or) @either
(nil) @null

[(assignment left: [(identifier) (constant)] @bind right: (_) @value) (operator_assignment left: (identifier) @bind operator: "||=" right: (_) @value)]
(call receiver: (_) @each method: (_) @word block: (_ parameters: (_ . (identifier) @bind))
  (#any-of? @word "each" "each_with_index" "find_each" "map" "flat_map" "filter_map" "select" "reject" "detect" "any?" "all?" "sort_by" "group_by"))
(rescue exceptions: (_ . (_) @type .) variable: (_ (identifier) @bind))

; In these, self is something else.
(call method: (_) @word block: (_) @apart (#any-of? @word "instance_eval" "instance_exec" "class_eval" "class_exec" "module_eval" "define_method"))
(call receiver: (_) @word block: (_) @apart (#any-of? @word "Class" "Module" "Struct"))
