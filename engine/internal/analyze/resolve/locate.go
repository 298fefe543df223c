package resolve

import (
	"context"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// This file finds the symbols that a checker's places stand for.

// locate returns the symbols that a place stands for: none if it is a local or
// outside the project, and several only if it leads on to them.
func (c *checked) locate(ctx context.Context, place checker.Place, m *syntax.Mention, hops int) ([]target, error) {
	unit := c.Units[place.Path]
	if unit == nil {
		return nil, nil
	}
	text, err := c.Texts.Script(place.Path)
	if err != nil {
		return nil, err
	}
	offset := place.Start
	switch {
	case m.Place == syntax.Module, c.isWholeFile(place, text):
		return []target{{Symbol: unit.SymbolAt(0)}}, nil
	case offset == len(text.Content): // it is in the export that a component is given
		return defaultExport(unit), nil
	}
	if whole := text.Content[offset:place.End]; whole == lexer.WordAt(whole, 0)+"."+m.Name {
		offset += len(whole) - len(m.Name) // the place of self.x is that of x
	}
	if field, ok := generatedAt(unit, text, offset, m.Name); ok {
		return []target{field}, nil
	}
	return c.locateWord(ctx, unit, text, offset, m, hops)
}

// isMisheard reports whether a checker has answered for the code around a token that it did not understand.
func (c *checked) isMisheard(m *syntax.Mention, place checker.Place, targets []target) bool {
	isWritten := m.Place == syntax.Bare || m.Place == syntax.Member || m.Place == syntax.Key
	switch {
	case !c.Servers.Answers.Spelled || place.IsOutside():
		return false
	case m.Place == syntax.Module:
		return !strings.EqualFold(path.Base(place.Path), path.Base(m.Name))
	case !isWritten || m.Kind == 0:
		return false
	case len(targets) == 0:
		text, err := c.Texts.Script(place.Path) // which has been read, to find the place
		return err == nil && lexer.IsName(m.Name) && lexer.WordAt(text.Content, place.Start) != m.Name
	}
	return !slices.ContainsFunc(targets, func(t target) bool {
		return t.within || t.IsFile() || t.Name() == m.Name || m.Name == "" && t.Kind() == index.KindConstructor
	})
}

// isWholeFile reports whether a place stands for its file: it is empty at the start, or holds all the code.
func (c *checked) isWholeFile(place checker.Place, text *source.Text) bool {
	switch {
	case place.End != len(text.Content):
		return place.Span == syntax.Span{}
	case place.Start == 0:
		return true
	}
	isCode := func(t lexer.Token) bool { return t.Kind != lexer.Comment }
	info := c.Language.Info()
	return info.Types.ModulesAreValues && place.Start < place.End &&
		!slices.ContainsFunc(lexer.Tokens(text.Content[:place.Start], info.Syntax), isCode)
}

// generatedAt returns the field behind a member that is generated on the last line of its class.
func generatedAt(unit *outline.Unit, text *source.Text, offset int, name string) (target, bool) {
	for _, binding := range unit.Memo.Bindings {
		if binding.Access == 0 || binding.Name != name || lexer.WordAt(text.Content, offset) == name {
			continue
		}
		line, _ := text.Position(offset)
		field, _ := unit.Lookup(binding.Original)
		if class, ok := field.Parent(); ok && class.Facts().Decls[0].EndLine == line {
			return target{Symbol: field, access: binding.Access}, true
		}
	}
	return target{}, false
}

// locateWord is like locate, for a word of the code.
func (c *checked) locateWord(
	ctx context.Context, unit *outline.Unit, text *source.Text, offset int, m *syntax.Mention, hops int,
) ([]target, error) {
	found, decl, named := unit.At(offset)
	for _, twin := range found.Twins() {
		if twin.Name() == m.Name {
			decl = twin.Facts().Decls[0]
			found = twin
		}
	}
	word := lexer.WordAt(text.Content, offset)
	inHeading := found.Kind().Callable() && offset < decl.Body
	isWholeStatement := !found.IsFile() && offset == decl.Start && word != m.Name // as for "export default {}"
	switch {
	case named, isWholeStatement && m.Place == syntax.Bare,
		inHeading && found.Name() == m.Name && word != m.Name,
		inHeading && endsAtParameters(text.Content, decl, offset+len(word)):
		return []target{{Symbol: found}}, nil
	case found.IsFile():
		return c.follow(ctx, unit, text, offset, m, hops)
	}
	if class, ok := found.Parent(); ok && word == m.Name && strings.HasSuffix(text.Content[:offset], ".") {
		if field, ok := class.Member(word); ok { // one more assignment to it
			return []target{{Symbol: field}}, nil
		}
	}
	readsMember := m.Place != syntax.Bare && m.Kind&(index.Write|index.Override) == 0
	leadsOn := word == m.Name && offset != m.Offset && hops < maxHops
	if readsMember && leadsOn && isShorthand(text.Content, offset, word) {
		a, err := c.ask(ctx, checker.Definition, unit.File.Path, offset, &syntax.Mention{
			Name:   word,
			Offset: offset,
		}, hops+1)
		if err != nil || len(a.targets) > 0 {
			return append(a.targets, target{Symbol: found, within: true}), err
		}
	}
	if m.Place == syntax.Member || m.Place == syntax.Key && !found.Kind().Callable() {
		return []target{{Symbol: found, within: true}}, nil
	}
	return nil, nil
}

// follow resolves a place in top-level code that only passes a symbol on, as an
// import does, or an export such as "exports.a = b".
func (c *checked) follow(
	ctx context.Context, unit *outline.Unit, text *source.Text, offset int, m *syntax.Mention, hops int,
) ([]target, error) {
	word := lexer.WordAt(text.Content, offset)
	imported := slices.ContainsFunc(unit.Memo.Bindings, func(b syntax.Binding) bool { return b.Name == word })
	here := unit.File.Path == c.doc.File.Path
	if hops == maxHops || c.Servers.Answers.Direct || word == "" || here && (!imported || offset == m.Offset) {
		return nil, nil
	}
	offset = valueOf(text.Content, offset+len(word), offset)
	onward := syntax.Mention{Name: lexer.WordAt(text.Content, offset), Offset: offset}
	a, err := c.ask(ctx, checker.Definition, unit.File.Path, offset, &onward, hops+1)
	return a.targets, err
}

// endsAtParameters reports whether a function's parameters follow an offset, as they do the
// second name of "a.f = function f()".
func endsAtParameters(text string, decl index.Decl, end int) bool {
	if end <= decl.Name || strings.Contains(text[decl.Name:end], "(") {
		return false
	}
	return strings.HasPrefix(strings.TrimLeft(text[end:], " "), "(")
}

// isShorthand reports whether a word is all there is of a member, as in "{a, b}".
func isShorthand(text string, offset int, word string) bool {
	before := strings.TrimRight(text[:offset], " \t")
	after := strings.TrimLeft(text[offset+len(word):], " \t\n")
	if before == "" || after == "" {
		return false
	}
	return strings.ContainsAny(before[len(before)-1:], "{,\n") && strings.ContainsAny(after[:1], ",}/")
}

// valueOf returns the offset of b in "a = b", "a: x.b" or "a = load('x').b", given the end of a.
// If the value is no mere name, it returns the fallback.
func valueOf(text string, end, fallback int) int {
	rest := strings.TrimLeft(text[end:], " ")
	if !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, ":") {
		return fallback
	}
	offset := len(text) - len(strings.TrimLeft(rest[1:], " "))
	for {
		end := offset + len(lexer.WordAt(text, offset))
		line, _, _ := strings.Cut(text[end:], "\n")
		if arguments, _, ok := strings.Cut(line, ")."); ok && strings.LastIndexByte(arguments, '(') == 0 {
			end += len(arguments) + len(")")
		}
		switch after := strings.TrimLeft(text[end:], " "); {
		case end == offset || after != "" && !strings.ContainsAny(after[:1], ".,;}\n"):
			return fallback
		case !strings.HasPrefix(after, "."):
			return offset
		}
		offset = end + 1
	}
}
