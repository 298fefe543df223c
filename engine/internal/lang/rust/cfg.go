package rust

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
)

// alwaysSet is a configuration option that every crate is given.
const alwaysSet = "r"

// condition matches a cfg attribute, and holds its condition. That must be ASCII, so that
// spaces can take its place, and may not be a macro's variable.
var condition = lazy.Regexp(`#!?\s*\[\s*cfg\s*\(\s*([\w"][\s!-#%-Z^-~]*)\)\s*\]`)

// adapt makes every #[cfg(...)] true, so that the code of all systems and features is seen.
func adapt(_ string, text *source.Text) string {
	if !strings.Contains(text.Content, "cfg(") {
		return text.Content
	}
	shown := []byte(text.Content)
	for _, match := range condition().FindAllStringSubmatchIndex(text.Content, -1) {
		for i := match[2]; i < match[3]; i++ {
			if shown[i] != '\n' {
				shown[i] = ' '
			}
		}
		copy(shown[match[2]:], alwaysSet)
	}
	return string(shown)
}
