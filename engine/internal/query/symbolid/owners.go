package symbolid

// This file finds the symbol that holds a line.

import (
	"cmp"
	"slices"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// At returns the innermost symbol that holds a line of a file. A field that a
// method's body declares does not count: that line is the method's.
func At(g *index.Graph, file index.ID, line int) index.ID { return Owners(g, file)(line) }

// Owners returns [At] for one file, at a cost that is paid once for any number of lines.
func Owners(g *index.Graph, file index.ID) func(line int) index.ID {
	type owner struct {
		id       index.ID
		size     int // in lines; zero if there is no owner
		callable bool
	}
	var owners []owner
	for id := range g.Siblings(file) {
		if id == file {
			continue
		}
		for _, decl := range g.Symbol(id).Decls {
			o := owner{id, decl.EndLine - decl.StartLine + 1, g.Kind(id).Callable()}
			owners = append(owners, make([]owner, max(decl.EndLine+1-len(owners), 0))...)
			for line := decl.StartLine; line <= decl.EndLine; line++ {
				old := owners[line]
				if old.size == 0 || o.callable && !old.callable || o.callable == old.callable && o.size < old.size {
					owners[line] = o
				}
			}
		}
	}
	return func(line int) index.ID {
		if line < 0 || line >= len(owners) || owners[line].size == 0 {
			return file
		}
		return owners[line].id
	}
}

// Around returns the symbol that stands for a name which a file declares, and which is no symbol
// itself: a nested function, a loop's variable or the key of a literal. That is the code around
// it or, for a shorthand member, what it passes on. The text is that of the file.
func Around(g *index.Graph, languages *lang.Set, file index.ID, text *source.Text, name string) (index.ID, bool) {
	ref := index.Ref{Path: g.Ref(file).Path, Name: languages.PlainName(name)}
	d := languages.Read(ref.Path, text)
	var found []index.ID
	longest := -1 // of the names of the holders that the name starts with
	for _, m := range d.Mentions {
		if m.Name != ref.Member() || !m.Scope.Local && !m.Scope.Declares && m.Place != syntax.Key {
			continue
		}
		holder := d.File.Symbols[m.From].Name
		id, ok := g.Lookup(index.Ref{Path: ref.Path, Name: holder})
		length := len(holder)
		if holder != "" && !strings.HasPrefix(ref.Name, holder+".") {
			ok = ok && ref.Name == ref.Member()
			length = -1
		}
		if !ok || length < longest || holder == "" && !startsWithNames(d, ref.Name) {
			continue
		}
		if length > longest {
			found, longest = nil, length
		}
		if m.Place == syntax.Key && m.Scope.InFile {
			id = cmp.Or(usedAt(g, id, text, m), id)
		}
		found = append(found, id)
	}
	if len(found) == 0 && ref.Name == ref.Member() {
		found = quoting(g, file, text, ref.Name)
	}
	found = slices.Compact(found)
	if len(found) != 1 {
		return 0, false
	}
	return found[0], true
}

// quoting returns the symbols that declare a name inside a string, as a template of code does.
func quoting(g *index.Graph, file index.ID, text *source.Text, name string) (found []index.ID) {
	owner := Owners(g, file)
	for offset := range (words.Set{name: true}).In(text.Content) {
		line, col := text.Position(offset)
		keywords := strings.Fields(text.Line(line)[:col-1])
		_, isQuoted := syntax.SpanAt(g.Facts(file).Strings, offset)
		hasKeyword := len(keywords) > 0 && len(keywords) <= 2 && lexer.IsName(strings.Join(keywords, ""))
		if isQuoted && hasKeyword && owner(line) != file {
			found = append(found, owner(line))
		}
	}
	return found
}

// startsWithNames reports whether all the parts of a name are mentioned in a file's top-level code.
func startsWithNames(d *syntax.Document, name string) bool {
	for part := range strings.SplitSeq(name, ".") {
		if !slices.ContainsFunc(d.Mentions, func(m syntax.Mention) bool { return m.Name == part && m.From == 0 }) {
			return false
		}
	}
	return true
}

// usedAt returns the symbol of the project that a user names at a mention, or zero.
func usedAt(g *index.Graph, user index.ID, text *source.Text, m syntax.Mention) index.ID {
	line, col := text.Position(m.Offset)
	for use := range g.Places(user) {
		id, ok := g.Lookup(use.To)
		isHere := use.Line == line && use.Col == col
		if ok && isHere && g.Kind(id) != index.KindOutside && g.Kind(id) != index.KindField {
			return id
		}
	}
	return 0
}
