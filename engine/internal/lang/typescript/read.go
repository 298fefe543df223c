package typescript

import (
	"path"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	hasTypes bool

	holders  map[tree.Node]*syntax.Found // the declaration whose members each pair of braces holds
	clauses  map[tree.Node]bool          // the names that imports and exports bind
	assigned []assignedField

	bases  map[string][]string                // what each top-level object inherits from
	taken  map[string]takenMember             // the names that are given a member of a loaded module
	values map[tree.Node]map[string]tree.Node // of the locals of each top-level statement
}

type takenMember struct{ module, name string }

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := &reader{
		Reader: grammar.Parse(s), hasTypes: !isJavaScript(s.Path),
		holders: map[tree.Node]*syntax.Found{}, clauses: map[tree.Node]bool{},
		bases: map[string][]string{}, taken: map[string]takenMember{}, values: map[tree.Node]map[string]tree.Node{},
	}
	r.addShownSpaces()
	r.bindImports()
	r.outline()
	if info.Embeds(s.Path) {
		r.declareComponent()
	}
	if s.Test && (lang.HoldsAny(path.Base(s.Path), ".test.", ".spec.") || r.runsTests()) {
		r.File.Symbols[0].Flags |= index.TestCase
	}
	r.scan()
	if info.Embeds(s.Path) {
		r.finishComponent()
	}
	r.ReadProgram(dialect)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

func (r *reader) runsTests() bool {
	for statement := range r.Tree.Root().Children() {
		callee := statement.Child(0)
		for callee.Is("call_expression", "member_expression") {
			callee = callee.Child(0)
		}
		if statement.Is("expression_statement") && callee.Says("describe", "suite", "test", "it") {
			return true
		}
	}
	return false
}

func isJavaScript(file string) bool { return strings.Contains(path.Ext(file), "js") }
