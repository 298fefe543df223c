package php

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// A reader reads one file.
type reader struct {
	*syntax.Reader
	spaces []*namespace // in order, after the global one

	// named holds the strings that name methods, each with the class whose method it is.
	named map[tree.Node]tree.Node

	documented []documentedType
}

func read(grammar *syntax.Grammar, s syntax.Source) *syntax.Document {
	r := &reader{Reader: grammar.Parse(s), named: map[tree.Node]tree.Node{}}
	r.Global = true
	r.Star = true
	for f := range r.Declarations() {
		r.declare(f)
	}
	r.readNamespaces()
	if s.Test && strings.HasSuffix(s.Path, "Test.php") && len(r.File.Symbols) == 1 {
		// Its tests are calls, as Pest's are.
		r.File.Symbols[0].Flags |= index.TestCase
	}
	r.scan()
	r.mentionDocumented()
	r.ReadProgram(dialect)
	r.spellRoutes()
	spellMiddleware(r.Program)
	if s.Sketched {
		r.sketch()
	}
	r.NoteFaults()
	return r.Document
}

func (r *reader) declare(f *syntax.Found) {
	whole := f.Node
	if whole.Is("property_element", "const_element") {
		whole = whole.Parent()
		f.Span = whole.Span()
		f.BodyAt = whole.End()
	}
	visibility := whole.Part("visibility_modifier").Text()
	if visibility == "private" {
		f.Slots = []string{index.NoSlot}
	}
	if f.Name == "__construct" {
		f.Kind = index.KindConstructor
		r.declarePromoted(f)
	}
	isTest := r.Test && f.Kind == index.KindMethod && (visibility == "" || visibility == "public") && r.isTest(f)
	f.Flags = syntax.If(visibility != "private", index.Public) | syntax.If(isTest, index.TestCode|index.TestCase) |
		syntax.If(r.Test && slices.Contains(setUpNames, f.Name), index.SetUp) |
		syntax.If(strings.HasPrefix(f.Name, "__"), index.Implicit)
	symbol := r.Declare(&f.Declaration)
	r.Expose(symbol, f.Heading())
	for member := range f.Body.Children() {
		if member.Is("use_declaration") {
			r.Expose(symbol, member.Span())
		}
	}
	r.noteDocumented(symbol, f)
}

// declarePromoted declares the properties that a constructor's parameters are.
func (r *reader) declarePromoted(constructor *syntax.Found) {
	for parameter := range constructor.Node.Field("parameters").Children() {
		name := parameter.Field("name").Child(0)
		if !parameter.Is("property_promotion_parameter") || !name.Is("name") {
			continue
		}
		r.Expose(r.Declare(&syntax.Declaration{
			Span:      parameter.Span(),
			NameAt:    name.Start(),
			BodyAt:    parameter.End(),
			Qualifier: constructor.Qualifier,
			Name:      name.Text(),
			Kind:      index.KindField, Flags: syntax.If(!parameter.Field("visibility").Says("private"), index.Public),
		}), parameter.Span())
	}
}

func (r *reader) isTest(method *syntax.Found) bool {
	comment := r.Text.Content[r.CommentStart(method.Start):method.Start]
	return strings.HasPrefix(method.Name, "test") || slices.Contains(strings.Fields(comment), "@test") ||
		slices.ContainsFunc(attributesOf(method.Node), func(a tree.Node) bool {
			return syntax.Head(a.Child(0)).Says("Test")
		})
}

func attributesOf(declaration tree.Node) (found []tree.Node) {
	for group := range declaration.Field("attributes").Children() {
		found = slices.AppendSeq(found, group.Children())
	}
	return found
}
