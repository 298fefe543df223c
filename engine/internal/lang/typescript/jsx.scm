; Markup.

(jsx_text) @text
(jsx_element) @markup
(jsx_element (jsx_expression . (string) @word .) @layout.skip (#any-of? @word "' '" "\" \""))
(jsx_expression . "{" . "}") @layout.skip
(jsx_attribute . (property_identifier) @key)
[(jsx_opening_element name: (_) @call @tag) (jsx_self_closing_element name: (_) @call @tag) (jsx_closing_element name: (_) @tag)]

; A backslash escapes nothing in an attribute.
(jsx_attribute (string) @exact (#match? @exact "\\\\['\"]"))
