package overview

// This file writes a map as text, and as a Mermaid chart.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/prose"
)

// Text writes a line for each part, and one for each other matter.
func (m *Map) Text() string {
	var b strings.Builder
	b.WriteString("Map of " + prose.Printable(path.Join(m.Root, m.Folder)) + "\n" + m.Coverage.String())
	if len(m.Parts) > 0 {
		fmt.Fprintf(&b, "\n%s in %s, as folder (files): its largest contents → the parts that it uses most\n",
			prose.Count(m.Files, "source file"), prose.Count(len(m.Parts), "part"))
	}
	for _, part := range m.Parts {
		b.WriteString(prose.Printable(m.describe(part)) + "\n")
	}
	b.WriteString("\n")
	line := func(title string, total int, items []string) {
		if total > 0 {
			text := fmt.Sprintf("%s (%d): %s", title, total, strings.Join(items, ", "))
			b.WriteString(prose.Printable(strings.TrimSuffix(text, ": ")) + "\n")
		}
	}
	line("Entry points", m.EntryPoints.Total, names(m.EntryPoints))
	line("Routes", m.Routes.Total, spell(m.Routes.Shown, Group.asRoutes))
	line("Schema files", m.Schemas.Total, spell(m.Schemas.Shown, Group.asFiles))
	line("Tables", m.Tables.Total, names(m.Tables))
	line("GraphQL types", m.Types.Total, names(m.Types))
	if len(m.Core) > 0 {
		b.WriteString("Used by most files: " + prose.Printable(strings.Join(spell(m.Core, Symbol.String), ", ")) + "\n")
	}
	line("Generated files", m.Generated.Total, spell(m.Generated.Shown, Group.asFiles))
	line("Other files", m.Other.Total, spell(m.Other.Shown, Group.asFiles))
	line("Test files", m.TestFiles.Total, spell(m.TestFiles.Shown, Group.asFiles))
	m.writeCommands(&b)
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func (m *Map) writeCommands(b *strings.Builder) {
	if m.Commands.Total == 0 {
		b.WriteString("No command is known that runs tests.\n")
		return
	}
	b.WriteString("Run the tests with:\n")
	for _, command := range m.Commands.Shown {
		b.WriteString("  " + prose.Printable(command) + "\n")
	}
	if more := m.Commands.Total - len(m.Commands.Shown); more > 0 {
		fmt.Fprintf(b, "  (%s not shown)\n", prose.Count(more, "command"))
	}
}

func (m *Map) describe(part Part) string {
	text := fmt.Sprintf("%s/ (%d)", part.Path, part.Files)
	if len(part.Holds) > 0 {
		text += ": " + strings.Join(part.Holds, " ") + andMore(part.more)
	}
	if len(part.Uses) > 0 {
		text += " → " + strings.Join(spell(part.Uses, m.shortName), ", ") + andMore(part.UsesTotal-len(part.Uses))
	}
	return text
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" +%d", n)
}

// shortName returns the shortest end of a part's path that no other's has. Any other folder is spelled whole.
func (m *Map) shortName(folder string) string {
	if !slices.ContainsFunc(m.Parts, func(part Part) bool { return part.Path == folder }) {
		return "./" + folder
	}
	segments := strings.Split(folder, "/")
	for i := len(segments) - 1; i > 0; i-- {
		end := path.Join(segments[i:]...)
		isShared := slices.ContainsFunc(m.Parts, func(other Part) bool {
			return other.Path != folder && strings.HasSuffix("/"+other.Path, "/"+end)
		})
		if !isShared {
			return end
		}
	}
	return folder
}

func names(some Some[string]) []string {
	if len(some.Shown) == 0 || len(some.Shown) == some.Total {
		return some.Shown
	}
	return append(slices.Clip(some.Shown), "…")
}

func spell[T any](items []T, one func(T) string) (texts []string) {
	for _, it := range items {
		texts = append(texts, one(it))
	}
	return texts
}

func (g Group) asFiles() string {
	return strings.TrimSpace(fmt.Sprintf("%s/ %d %s", g.Path, g.Count, g.Most))
}

func (g Group) asRoutes() string {
	text := fmt.Sprintf("%s %d", path.Join("/", g.Path, "*"), g.Count)
	if g.Most != "" {
		text += " in " + g.Most + "/"
	}
	return text
}

func (s Symbol) String() string { return fmt.Sprintf("%s %d", s.ID, s.Files) }

// Mermaid draws the parts, with an arrow to each that one uses most.
func (m *Map) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart LR\n%% " + prose.Printable(m.Coverage.Line()) + "\n")
	numbers := map[string]int{}
	declare := func(folder, label string) {
		if _, isDeclared := numbers[folder]; !isDeclared {
			numbers[folder] = len(numbers)
			fmt.Fprintf(&b, "  p%d[\"%s\"]\n", numbers[folder], prose.Mermaid(prose.Printable(label)))
		}
	}
	for _, part := range m.Parts {
		declare(part.Path, fmt.Sprintf("%s/ (%d)", part.Path, part.Files))
	}
	for _, part := range m.Parts {
		for _, used := range part.Uses {
			declare(used, used+"/")
			fmt.Fprintf(&b, "  p%d --> p%d\n", numbers[part.Path], numbers[used])
		}
	}
	return b.String()
}
