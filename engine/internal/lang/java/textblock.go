package java

import "strings"

// withoutMargin spells a text block as the compiler reads it: without the indentation that all its
// lines share, the last one too, and without the spaces that end them. Any other literal is left.
func withoutMargin(literal, _ string) string {
	const spaces = " \t"
	opening, content, ok := strings.Cut(literal, "\n")
	if !ok || strings.TrimRight(opening, spaces) != `"""` {
		return literal
	}
	lines := strings.Split(content, "\n")
	margin := len(content)
	for _, line := range lines {
		if text := strings.TrimLeft(line, spaces); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], spaces)
	}
	return `"""` + "\n" + strings.Join(lines, "\n")
}
