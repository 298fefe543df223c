package rust

// This file finds what counts as code though it is in a comment, or is never named.

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// countExamples makes code of the examples in documentation, which are run as tests.
func (r reader) countExamples() {
	var words []syntax.Word
	inExample := false
	for comment := range r.Tree.Captured("comment") {
		for line := range strings.Lines(comment.Field("doc").Text()) {
			line = strings.TrimSpace(strings.TrimLeft(line, " \t*"))
			isFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
			inExample = inExample != isFence
			if inExample {
				words = append(words, syntax.NewDirective(line, comment.Start()))
			}
		}
		inExample = inExample && comment.Next().Has("comment")
	}
	r.Insert(words)
}

// noteTraits takes an import that the file never names for a trait, whose methods any of its code may call.
func (r reader) noteTraits() {
	named := map[string]bool{}
	for _, m := range r.Mentions {
		named[m.Name] = named[m.Name] || m.Kind != index.Import
	}
	for statement := range r.Tree.Captured("import") {
		if statement.Part("visibility_modifier").Exists() {
			continue
		}
		for n := range statement.All() {
			if from, ok := r.Imports[n.Text()]; ok && n.IsLeaf() && syntax.IsCapitalized(n.Text()) && !named[n.Text()] {
				r.Govern(statement.Parent().Span(), checksum.String(0, from))
			}
		}
	}
}

var readsDocumentation = lazy.Regexp(`derive\([^)]*\b(?:Args|Display|JsonSchema|Parser|Subcommand|ToSchema|ValueEnum)\b`)

// isDerivedFrom reports whether a macro makes a help text, a message or a schema of the comments of a type or its
// member.
func isDerivedFrom(p *lang.Project, id index.ID, old, now string) bool {
	if !p.Graph.Kind(id).IsType() {
		id = p.Graph.Parent(id)
	}
	isReworded := !slices.Equal(strings.Fields(old), strings.Fields(now))
	return isReworded && p.Graph.Kind(id).IsType() && readsDocumentation().MatchString(p.Code(id))
}
