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
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/keys"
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
		if word := t.word(); word != "" {
			if p, isNew := f.join(t, poolKey{spelling: t.spelling}); isNew {
				s.names[word] = true
				s.byWord[word] = append(s.byWord[word], p)
			}
		}
	}
	if err := s.addOutside(); err != nil || len(s.names) == 0 {
		return err
	}
	if err := readEach(s.sourcesToRead(), s.readSource, s.addSource); err != nil {
		return err
	}
	return s.searchOthers()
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
func (s *search) searchText(file string, r reading, why Reason) {
	text := r.text
	for _, found := range r.loose {
		offset, word := found.offset, found.word
		line, col := text.Position(offset)
		start := strings.TrimLeft(text.Line(line), " \t")
		if strings.HasPrefix(start, "# ") || strings.HasPrefix(start, "// ") {
			continue
		}
		for _, p := range s.byWord[word] {
			if !p.isAt(text.Content, offset) {
				continue
			}
			site := Site{Path: file, Line: line, Col: col, Why: why, Chance: reasons[why].chance}
			if why == Unanalysed && !s.canUse(file, p) {
				site.Why = OtherLanguage
				site.Chance = reasons[OtherLanguage].chance
			}
			if words.IsPlain(word) && site.Why != Unanalysed {
				site.Chance /= 3
			}
			s.add(p, site)
		}
	}
}

// addOutside adds the places outside source that may require a key which a target is, or a component's name.
func (s *search) addOutside() error {
	table := keys.Of(s.view)
	for _, t := range s.targets {
		if t.isWord {
			continue
		}
		for _, id := range append(keys.Provided(t.g, t.id, index.Components), t.id) {
			key := t.g.Ref(id)
			if !key.IsOutside() {
				continue
			}
			p, _ := s.join(t, poolKey{spelling: t.spelling, source: key})
			for _, at := range table.Outside(t.g, key) {
				s.add(p, Site{Path: at.Path, Line: at.Line, Col: at.Col, Why: Template, Chance: reasons[joined[key.Space]].chance})
			}
		}
	}
	return table.Err()
}

// canUse reports whether a file's code can use a target directly.
func (s *search) canUse(file string, p *pool) bool {
	return p.language == nil || s.view.Snapshot.Languages.OfSource(file) == p.language ||
		p.language.Info().IsUsedBy(path.Ext(file))
}

func (s *search) addSource(file candidate, r reading) {
	info, text := file.FileInfo, r.text
	if text.Hash != info.Hash {
		s.searchText(info.Path, r, Unanalysed)
		return
	}
	if len(r.loose) == 0 {
		return
	}
	owner := symbolid.Owners(s.g, info.ID)
	facts := s.g.Facts(info.ID)
	isSchema := s.view.Snapshot.Languages.IsSchema(info.Path)
	for _, found := range r.loose {
		offset, word := found.offset, found.word
		line, col := text.Position(offset)
		for _, p := range s.byWord[word] {
			// What declares one field of a schema is no use of another.
			isOwnLine := isSchema && s.g.Kind(owner(line)) == index.KindField && p.reach == anywhere &&
				!p.targets[0].isWord
			if isOwnLine || !p.isAt(text.Content, offset) {
				continue
			}
			site := Site{Path: info.Path, Line: line, Col: col, Owner: index.Some(owner(line))}
			var ok bool
			if literal, inString := syntax.SpanAt(facts.Strings, offset); inString {
				site.Why = reasonInString(text.Content[literal.Start:literal.End])
				ok = !isModuleName(facts, text, literal)
			} else {
				site.Why, ok = s.reasonInCode(info, p, owner(line))
				ok = ok && (site.Why != Derived || s.mayBeDerived(info, p, text.Content, found))
			}
			site.Chance = reasons[site.Why].chance
			if words.IsPlain(word) && site.Why != Unanalysed {
				site.Chance /= 3
			}
			if ok {
				s.add(p, site)
			}
		}
	}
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
	switch {
	case s.view.Snapshot.Languages.IsSchema(info.Path):
		return Configuration, p.language == nil || !lang.IsMigration(info.Path)
	case p.reach == inText:
		return 0, false
	case p.reach == anywhere:
		return Derived, !s.g.Is(user, index.Generated) || p.language == nil
	case !s.canUse(info.Path, p): // data keeps the names of its fields from one language to the next
		return OtherLanguage, p.kind == index.KindField || p.reach == asData
	case p.reach == asData:
		return 0, false
	case p.isGone && !s.hasGap(info): // no analyzer looks for a name that is gone
		return s.pastReason(p, user)
	}
	return Unanalysed, s.hasGap(info)
}

// mayBeDerived reports whether a word in code stands where a member's name can. A plain one that stands alone is a
// variable's.
func (s *search) mayBeDerived(info index.FileInfo, p *pool, text string, at occurrence) bool {
	language := s.view.Snapshot.Languages.Named(info.Language)
	if p.targets[0].isWord || !words.IsPlain(at.word) || language.Checks().Calls.BareCalls {
		return true
	}
	isChecked := language.Info().Modules.Loading == lang.ByLinking // and so each of its members is known
	return !isChecked && standsAsMember(text[:at.offset], text[at.offset+len(at.word):])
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
