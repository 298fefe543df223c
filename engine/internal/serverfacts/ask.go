package serverfacts

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/profile"
	"ripple/engine/internal/source"
	"ripple/index"
	"ripple/lsp/client"
	"ripple/lsp/protocol"
)

// The questions that take a place and give places.
const (
	definition     = "textDocument/definition"
	typeDefinition = "textDocument/typeDefinition"
	implementation = "textDocument/implementation"
)

const (
	questionsInFlight = 32 // for each file
	maxHops           = 3  // how often an answer may lead to a further question
)

// An answer is what the server said of a mention.
type answer struct {
	places  protocol.Locations
	targets []target
}

// A target is a symbol that a place belongs to.
type target struct {
	symbol
	within bool // the place is something nameless inside it, such as a closure
}

// ask sends a question about an offset of any file. A refusal leaves the result
// empty, and the facts with a gap.
func (r *resolver) ask(ctx context.Context, method, path string, offset int, result any) error {
	text, uri := r.doc.Text, r.uri
	if path != r.doc.File.Path {
		var err error
		if text, err = r.texts.of(path); err != nil {
			return err
		}
		if err := r.session.open(path); err != nil {
			return err
		}
		uri = r.session.uri(path)
	}
	err := r.session.call(ctx, method, positionIn(uri, text, offset), result)
	var refusal *client.Refusal
	if errors.As(err, &refusal) {
		r.refused.Store(true)
		return nil
	}
	return err
}

// resolveAt asks about a place, and finds the symbols that the answer means for a mention.
func (r *resolver) resolveAt(ctx context.Context, method, path string, offset int, m *profile.Mention, hops int) (a answer, err error) {
	if err := r.ask(ctx, method, path, offset, &a.places); err != nil {
		return a, err
	}
	for _, place := range a.places {
		targets, err := r.locate(ctx, place, m, hops)
		if err != nil {
			return a, err
		}
		for _, t := range targets {
			if !slices.Contains(a.targets, t) {
				a.targets = append(a.targets, t)
			}
		}
	}
	return a, nil
}

// locate returns the symbols that a place stands for: none if it is a local or
// outside the project, and several only if it leads on to them.
func (r *resolver) locate(ctx context.Context, place lsp.Location, m *profile.Mention, hops int) ([]target, error) {
	unit := r.units[r.session.path(place.URI)]
	if unit == nil {
		return nil, nil
	}
	if m.Place == profile.Module || place.Range == (lsp.Range{}) {
		return []target{{symbol: symbol{unit, 0}}}, nil
	}
	text, err := r.texts.of(unit.file.Path)
	if err != nil {
		return nil, err
	}
	offset := profile.Offset(text, place.Range.Start)
	found, decl, named := unit.at(offset)
	word := wordAt(text.Content, offset)
	switch {
	case named, found.kind().Callable() && offset < decl.Body && found.name() == m.Name && word != m.Name:
		return []target{{symbol: found}}, nil
	case found.i == 0:
		return r.follow(ctx, unit, text, offset, m, hops)
	}
	if class, ok := found.parent(); ok && word == m.Name && strings.HasSuffix(text.Content[:offset], ".") {
		if field, ok := class.member(word); ok { // one more assignment to it
			return []target{{symbol: field}}, nil
		}
	}
	if m.Place == profile.Member || m.Place == profile.Key && !found.kind().Callable() {
		return []target{{found, true}}, nil
	}
	return nil, nil
}

// follow resolves a place in top-level code that only passes a symbol on, as an
// import does, or an export such as "exports.a = b".
func (r *resolver) follow(ctx context.Context, unit *unit, text *source.Text, offset int, m *profile.Mention, hops int) ([]target, error) {
	word := wordAt(text.Content, offset)
	imported := slices.ContainsFunc(unit.memo.bindings, func(b profile.Binding) bool { return b.Name == word })
	here := unit.file.Path == r.doc.File.Path
	if hops == maxHops || word == "" || here && (!imported || offset == m.Offset) {
		return nil, nil
	}
	if !imported {
		offset = valueOf(text.Content, offset+len(word), offset)
	}
	onward := profile.Mention{Name: wordAt(text.Content, offset), Offset: offset}
	a, err := r.resolveAt(ctx, definition, unit.file.Path, offset, &onward, hops+1)
	return a.targets, err
}

// valueOf returns the offset of b in "a = b" or "a: x.b", given the end of a. If
// the value is no mere name, it returns the fallback.
func valueOf(text string, end, fallback int) int {
	rest := strings.TrimLeft(text[end:], " ")
	if !strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, ":") {
		return fallback
	}
	offset := len(text) - len(strings.TrimLeft(rest[1:], " "))
	for {
		end := offset + len(wordAt(text, offset))
		switch after := strings.TrimLeft(text[end:], " "); {
		case end == offset || after != "" && !strings.ContainsAny(after[:1], ".,;}\n"):
			return fallback
		case !strings.HasPrefix(after, "."):
			return offset
		}
		offset = end + 1
	}
}

func wordAt(text string, offset int) string {
	for i, r := range text[offset:] {
		if !unicode.In(r, unicode.L, unicode.N, unicode.M) && r != '_' && r != '$' && r != '#' {
			return text[offset : offset+i]
		}
	}
	return text[offset:]
}

// askAbout fills in the answers for some of the mentions.
func (r *resolver) askAbout(ctx context.Context, mentions []int) error {
	return each(ctx, len(mentions), questionsInFlight, func(ctx context.Context, n int) (err error) {
		m := &r.doc.Mentions[mentions[n]]
		r.answers[mentions[n]], err = r.resolveAt(ctx, definition, r.doc.File.Path, m.Offset, m, 0)
		return err
	})
}

// askDefinitions answers each mention that is worth asking about.
//
// A name that the file declares or imports once means the same at all its plain
// mentions, unless a local hides it. A local's declaration is never plain, so
// the answers for the others show whether there is one.
func (r *resolver) askDefinitions(ctx context.Context) error {
	type form struct {
		name string
		kind index.UseKind
	}
	declarations := r.countDeclarations()
	leaders := map[form]int{}
	doubtful := map[string][]int{}
	var now, followers []int
	for i := range r.doc.Mentions {
		m := &r.doc.Mentions[i]
		if !r.vocabulary.worthAsking(m, r.doc) {
			continue
		}
		_, led := leaders[form{m.Name, m.Kind}]
		switch {
		case !m.Scoped || declarations[m.Name] != 1:
		case !m.Plain:
			doubtful[m.Name] = append(doubtful[m.Name], i)
		case led:
			followers = append(followers, i)
			continue
		default:
			leaders[form{m.Name, m.Kind}] = i
		}
		now = append(now, i)
	}
	if err := r.askAbout(ctx, now); err != nil {
		return err
	}

	maps.DeleteFunc(leaders, func(f form, leader int) bool { return !r.speaksFor(leader, doubtful[f.name]) })
	followers = slices.DeleteFunc(followers, func(i int) bool {
		leader, ok := leaders[form{r.doc.Mentions[i].Name, r.doc.Mentions[i].Kind}]
		if ok {
			r.answers[i] = r.answers[leader]
		}
		return ok
	})
	return r.askAbout(ctx, followers)
}

func (r *resolver) countDeclarations() map[string]int {
	counts := map[string]int{}
	for _, binding := range r.doc.Bindings {
		counts[binding.Name]++
	}
	for _, symbol := range r.doc.File.Symbols {
		if parent, name := profile.Split(symbol.Name); parent == "" {
			counts[name] += len(symbol.Decls)
		} else {
			counts[name] += 2 // a member can be in scope too
		}
	}
	return counts
}

// speaksFor reports whether a mention means no local, and all the others agree.
func (r *resolver) speaksFor(leader int, others []int) bool {
	a := r.answers[leader]
	if len(a.targets) == 0 && slices.ContainsFunc(a.places, r.isLocal) {
		return false
	}
	return len(a.places) > 0 && !slices.ContainsFunc(others, func(i int) bool {
		other := r.answers[i]
		return !slices.ContainsFunc(other.places, func(place lsp.Location) bool { return slices.Contains(a.places, place) }) &&
			!slices.ContainsFunc(other.targets, func(t target) bool {
				return !t.within && slices.Contains(a.targets, t) && t.name() == r.doc.Mentions[i].Name
			})
	})
}

// isLocal reports whether a place is in this file, and no import's.
func (r *resolver) isLocal(place lsp.Location) bool {
	if r.session.path(place.URI) != r.doc.File.Path {
		return false
	}
	offset := profile.Offset(r.doc.Text, place.Range.Start)
	return !slices.ContainsFunc(r.doc.Mentions, func(m profile.Mention) bool { return m.Offset == offset && m.Kind == index.Import })
}
