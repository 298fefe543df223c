package possible

// This file searches for names where no analyzer looks: in strings, in files that are not
// source, and in source that has no facts or has gaps.

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A search is one pass over a project's files.
type search struct {
	*finder
	names  words.Set
	byWord map[string][]*pool
	spaces map[*pool]map[index.Ref]Reason // see pastReason
}

func (f *finder) addSearched() error {
	s := search{finder: f, names: words.Set{}, byWord: map[string][]*pool{}, spaces: map[*pool]map[index.Ref]Reason{}}
	for _, t := range f.targets {
		if word := words.Of(t.name); word != "" {
			if p, isNew := f.join(t, poolKey{spelling: t.spelling}); isNew {
				s.names[word] = true
				s.byWord[word] = append(s.byWord[word], p)
			}
		}
	}
	if err := s.addLinks(); err != nil || len(s.names) == 0 {
		return err
	}
	for info := range f.g.Files() {
		if f.view.Lacks(info) || words.Filter(info.Loose).MayHoldAny(s.names) {
			if err := s.searchSource(info); err != nil {
				return err
			}
		}
	}
	for i := range f.view.Snapshot.Entries {
		if e := &f.view.Snapshot.Entries[i]; e.Words.MayHoldAny(s.names) {
			text, err := s.read(*e)
			if err != nil {
				return err
			}
			s.searchText(e.Path, text, s.reasonIn(e.Path))
		}
	}
	return nil
}

func (s *search) read(e workspace.Entry) (*source.Text, error) {
	text, err := s.view.Snapshot.Read(e.Path)
	if err != nil || text.Hash != e.Hash {
		return nil, fmt.Errorf("%s %w", e.Path, indexed.ErrMoved)
	}
	return text, nil
}

// reasonIn returns the reason for a name in a file that is not indexed.
func (s *search) reasonIn(file string) Reason {
	switch {
	case s.view.Snapshot.Languages.IsSource(file) || s.view.Snapshot.Languages.IsUnindexed(file):
		return Unanalysed
	case template.Is(file):
		return Template
	}
	return Configuration
}

// searchText searches a file of which nothing is known but its text.
func (s *search) searchText(file string, text *source.Text, why Reason) {
	for offset, word := range s.names.In(text.Content) {
		line, col := text.Position(offset)
		start := strings.TrimLeft(text.Line(line), " \t")
		if strings.HasPrefix(start, "# ") || strings.HasPrefix(start, "// ") {
			continue
		}
		for _, p := range s.byWord[word] {
			site := Site{Path: file, Line: line, Col: col, Why: why, Chance: reasons[why].chance}
			if why == Unanalysed && !s.canUse(file, p) {
				site.Why = OtherLanguage
				site.Chance = reasons[OtherLanguage].chance
			}
			if isPlainWord(word) && site.Why != Unanalysed {
				site.Chance /= 3
			}
			s.add(p, site)
		}
	}
}

// isPlainWord reports whether a name could as well be a word of English.
func isPlainWord(name string) bool {
	return !strings.Contains(name, "_") && strings.ToLower(name[1:]) == name[1:]
}

// canUse reports whether a file's code can use a target directly.
func (s *search) canUse(file string, p *pool) bool {
	return s.view.Snapshot.Languages.OfSource(file) == p.language || p.language.Info().IsUsedBy(path.Ext(file))
}

func (s *search) searchSource(info index.FileInfo) error {
	entry, _ := s.view.Snapshot.Entry(info.Path)
	text, err := s.read(entry)
	if err != nil {
		return err
	}
	if text.Hash != info.Hash {
		s.searchText(info.Path, text, Unanalysed)
		return nil
	}
	var owner func(line int) index.ID
	facts := s.g.Facts(info.ID)
	for offset, word := range syntax.Loose(facts, text, s.names.In(text.Content)) {
		line, col := text.Position(offset)
		if owner == nil {
			owner = symbolid.Owners(s.g, info.ID)
		}
		for _, p := range s.byWord[word] {
			site := Site{Path: info.Path, Line: line, Col: col, Owner: index.Some(owner(line))}
			var ok bool
			if literal, inString := syntax.SpanAt(facts.Strings, offset); inString {
				site.Why = reasonInString(text.Content[literal.Start:literal.End])
				ok = !isModuleName(facts, text, literal)
			} else {
				site.Why, ok = s.reasonInCode(info, p, owner(line))
			}
			site.Chance = reasons[site.Why].chance
			if isPlainWord(word) && site.Why != Unanalysed {
				site.Chance /= 3
			}
			if ok {
				s.add(p, site)
			}
		}
	}
	return nil
}

func reasonInString(literal string) Reason {
	switch {
	case strings.Contains(literal, "{{"):
		return Template
	case strings.ContainsAny(literal, " \n/"):
		return InString
	}
	return WholeString
}

// isModuleName reports whether a string is what an import names.
func isModuleName(facts *index.File, text *source.Text, literal index.Span) bool {
	return slices.ContainsFunc(usesAt(facts, text, literal), func(use index.Use) bool {
		return use.Kind == index.Import
	})
}

func usesAt(facts *index.File, text *source.Text, span index.Span) []index.Use {
	from := func(offset int) int {
		line, col := text.Position(offset)
		i, _ := slices.BinarySearchFunc(facts.Uses, 0, func(use index.Use, _ int) int {
			return cmp.Or(use.Line-line, use.Col-col)
		})
		return i
	}
	return facts.Uses[from(span.Start):from(span.End)]
}

// reasonInCode returns why a loose name in code may be a use. Most are known not to be: the
// analyzer took them for locals or for a library's, and would have recorded any doubt.
func (s *search) reasonInCode(info index.FileInfo, p *pool, user index.ID) (Reason, bool) {
	hasGap := s.view.Lacks(info) || slices.ContainsFunc(info.Gaps, func(gap index.Gap) bool {
		return gap.Reach == index.AnyName
	})
	switch {
	case p.textOnly:
		return 0, false
	case !s.canUse(info.Path, p): // data keeps the names of its fields from one language to the next
		return OtherLanguage, p.kind == index.KindField
	case p.isGone && !hasGap: // no analyzer looks for a name that is gone
		return s.pastReason(p, user)
	}
	return Unanalysed, hasGap
}

// pastReason returns why a symbol may have used a target before that was removed.
func (s *search) pastReason(p *pool, user index.ID) (best Reason, found bool) {
	old, existed := s.before.Lookup(s.g.Ref(user))
	if !existed {
		return Unresolved, true
	}
	spaces := s.spaces[p]
	if spaces == nil {
		spaces = map[index.Ref]Reason{}
		for _, t := range p.targets {
			maps.Copy(spaces, t.spaces())
		}
		s.spaces[p] = spaces
	}
	for _, edge := range s.before.Uses(old) {
		if why, ok := spaces[s.before.Ref(edge.Other)]; ok && (!found || why < best) {
			best, found = why, true
		}
	}
	return best, found
}
