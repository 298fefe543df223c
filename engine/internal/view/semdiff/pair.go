package semdiff

import (
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/query/change"
	"ripple/index"
)

// A side is a symbol that only one of the two trees has.
type side struct {
	id       index.ID
	ref      index.Ref
	kind     index.Kind
	language string
	code     string // its tokens, with a blank for its own name and its type's
}

// smallest is the length of the least code that is recognised in another file by itself.
const smallest = 60

// pair returns, for each added symbol that is a removed one under another name or in
// another file, the ID that it had. It pairs only those that have no other match.
func pair(g *index.Graph, languages *lang.Set, set *change.Set) map[index.ID]index.ID {
	r := reader{languages, map[*source.Text]syntax.Code{}}
	var removed, added []side
	for _, s := range set.Symbols {
		latest, id := set.Latest(g, s)
		switch file, _ := set.File(s.Ref.Path); {
		case s.Ref.Name == "", s.Ref.IsOutside():
		case s.Kind == change.Removed:
			removed = append(removed, r.side(latest, id, file.Old))
		case s.Kind == change.Added:
			added = append(added, r.side(latest, id, file.New))
		}
	}
	origins := map[index.ID]index.ID{}
	for _, key := range []func(side) string{
		func(s side) string { return s.ref.Name + "\x00" + s.code },
		func(s side) string { return s.ref.Path + "\x00" + s.ref.Member() + "\x00" + s.code },
		func(s side) string { return s.ref.Path + "\x00" + s.code },
		func(s side) string { return s.ref.Name },
		func(s side) string {
			if len(s.code) < smallest {
				return s.ref.String()
			}
			return s.code
		},
	} {
		old, now := group(removed, key), group(added, key)
		taken := map[index.ID]bool{}
		for k, sides := range now {
			if len(sides) == 1 && len(old[k]) == 1 {
				origins[sides[0].id] = old[k][0].id
				taken[old[k][0].id] = true
			}
		}
		removed = slices.DeleteFunc(removed, func(s side) bool { return taken[s.id] })
		added = slices.DeleteFunc(added, func(s side) bool { _, paired := origins[s.id]; return paired })
	}
	return origins
}

func group(sides []side, key func(side) string) map[string][]side {
	groups := map[string][]side{}
	for _, s := range sides {
		k := s.language + s.kind.String() + key(s)
		groups[k] = append(groups[k], s)
	}
	return groups
}

// A reader parses each text once.
type reader struct {
	languages *lang.Set
	code      map[*source.Text]syntax.Code
}

func (r reader) side(g *index.Graph, id index.ID, text *source.Text) side {
	s := side{id, g.Ref(id), g.Kind(id), g.Info(id).Language, g.Ref(id).String()} // which matches nothing else
	if text == nil || g.Info(id).Hash != text.Hash {
		return s
	}
	if _, ok := r.code[text]; !ok {
		r.code[text] = r.languages.Read(s.ref.Path, text).Code
	}
	var nameless syntax.Code
	for _, decl := range g.Symbol(id).Decls {
		nameless.Words = append(nameless.Words, r.code[text].WordsIn(syntax.Span{Start: decl.Start, End: decl.End})...)
	}
	for part := range strings.SplitSeq(s.ref.Name, ".") {
		own := syntax.NewWord(part, 0, 0)
		for i := range nameless.Words {
			if nameless.Words[i].Hash == own.Hash {
				nameless.Words[i].Hash = 0
			}
		}
	}
	s.code = strconv.FormatUint(nameless.Hash(0, syntax.Span{End: len(text.Content)}), 36)
	return s
}
