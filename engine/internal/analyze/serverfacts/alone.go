package serverfacts

// This file does without a server. Package infer then answers the questions, and the
// resolver has no session.

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/sketch"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
	"ripple/lsp/protocol"
)

// isAlone reports whether names are resolved from syntax.
func (a *analyzer) isAlone() bool { return a.setting.missing != nil && a.canSketch() }

func (a *analyzer) canSketch() bool {
	_, isSketched := a.language.(lang.Sketched)
	_, parses := a.language.(lang.Parser)
	return isSketched && parses
}

// languageOf returns the language of one of the analyzer's files.
func (a *analyzer) languageOf(path string) lang.Language {
	for _, guest := range a.guests {
		if guest.Info().Owns(path) {
			return guest
		}
	}
	return a.language
}

func (a *analyzer) isGuest(path string) bool { return a.languageOf(path) != a.language }

// isServed reports whether the server resolves a file.
func (a *analyzer) isServed(path string) bool { return !a.isAlone() && !a.isGuest(path) }

// aloneGap returns the gap of a file that is resolved from syntax.
func (a *analyzer) aloneGap(path string) string {
	if a.isGuest(path) {
		return "read from syntax alone, as no server reads it together with " + a.language.Info().Title + ", so some uses are only possible"
	}
	return "read from syntax alone; a server would resolve the uses that are only possible, but " + a.setting.missing.Error()
}

// resolveAlone emits the facts of some files.
func (u *update) resolveAlone(ctx context.Context, paths []string) error {
	u.inference = u.newInference(ctx)
	return each(ctx, len(paths), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		d, err := u.read(ctx, nil, paths[i])
		if err != nil {
			return err
		}
		r := newResolver(u, nil, d)
		if err := r.resolve(ctx); err != nil {
			return err
		}
		if err := u.unsketched.Load(); err != nil {
			return *err
		}
		u.documents.drop(paths[i])
		u.job.Emit(r.facts())
		return nil
	})
}

func (u *update) newInference(ctx context.Context) *infer.Project {
	var files []*infer.File
	for _, path := range slices.Sorted(maps.Keys(u.units)) {
		unit := u.units[path]
		files = append(files, &infer.File{
			Path: path, Symbols: unit.file.Symbols, IsPrelude: unit.isPrelude(),
			Traits: func(i int) syntax.Traits { return unit.memo.symbols[i].traits },
			Lookup: func(name string) (int, bool) { s, ok := unit.lookup(name); return s.i, ok },
			Sketch: sync.OnceValue(func() *sketch.File { return u.sketchOf(ctx, path) }),
		})
	}
	if u.setting.rules == nil {
		u.setting.rules = u.language.(lang.Sketched).Rules(u.job.Tree, u.project)
	}
	return infer.New(files, u.setting.rules, u.language.Info().Types)
}

// sketchOf returns a file's sketch. If it cannot be read, no more facts are emitted.
func (u *update) sketchOf(ctx context.Context, path string) *sketch.File {
	if known, ok := u.sketches.Load(path); ok {
		return known.(*sketch.File)
	}
	d, err := u.read(ctx, nil, path)
	if err != nil {
		u.unsketched.Store(&err)
		return &sketch.File{Top: new(sketch.Scope)}
	}
	return d.Sketch
}

func (u *unit) isPrelude() bool {
	return slices.ContainsFunc(u.memo.bindings, func(b syntax.Binding) bool { return b.Name == syntax.Everywhere })
}

// somewhere stands for the places of an answer that syntax gives.
var somewhere = protocol.Locations{{}}

// inferAll answers each mention that is worth asking about.
func (r *resolver) inferAll() {
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; r.vocabulary.worthAsking(m, r.doc) {
			r.answers[i] = r.answerOf(r.reasoner.Meaning(r.doc.Path, r.doc.Terms[m.Offset]))
		}
	}
}

// inferAcross answers what the server has not, as it does not read the files of guests or lacks libraries.
func (r *resolver) inferAcross() {
	if r.session == nil || !r.isSketched {
		return
	}
	r.inferred = map[int]bool{}
	for i := range r.doc.Mentions {
		if m := &r.doc.Mentions[i]; len(r.answers[i].targets) == 0 && r.leadsNowhere(r.answers[i]) && r.vocabulary.worthAsking(m, r.doc) {
			if a := r.answerOf(r.reasoner.Meaning(r.doc.Path, r.doc.Terms[m.Offset])); len(a.targets) > 0 {
				r.answers[i], r.inferred[m.Offset] = a, true
			}
		}
	}
}

// isInferred reports whether a mention's answer comes from syntax.
func (r *resolver) isInferred(m *syntax.Mention) bool {
	return r.session == nil || r.inferred[m.Offset]
}

// inferAt answers a question about a word of any file.
func (r *resolver) inferAt(ctx context.Context, method, path string, offset int) (a answer, err error) {
	d := r.doc
	if path != d.Path {
		if d, err = r.read(ctx, nil, path); err != nil {
			return a, err
		}
	}
	for offset > 0 && d.Terms[offset] == nil && lexer.InWord(rune(d.Text.Content[offset-1])) {
		offset--
	}
	if method != typeDefinition {
		return r.answerOf(r.reasoner.Meaning(path, d.Terms[offset])), nil
	}
	meaning, _ := r.reasoner.TypeOf(path, d.Terms[offset])
	return r.answerOf(meaning), nil
}

func (r *resolver) answerOf(meaning infer.Meaning) answer {
	a := answer{asked: true}
	if meaning.IsOther || len(meaning.Refs) > 0 {
		a.places = somewhere
	}
	for _, ref := range meaning.Refs {
		found, _ := r.units[ref.Path].lookup(ref.Name)
		a.targets = append(a.targets, target{symbol: found})
	}
	return a
}

// inFlight returns how many questions may be asked at once.
func (r *resolver) inFlight() int {
	if r.session == nil {
		return 1
	}
	return questionsInFlight
}

// linkByName is like addLinkage, with each symbol's name as its key.
func (r *resolver) linkByName() {
	for i, symbol := range r.doc.File.Symbols[1:] {
		if kind := r.doc.Sketch.Symbols[symbol.Name].Linkage; kind != 0 {
			r.use(&syntax.Mention{Offset: symbol.Decls[0].Name, From: i + 1}, index.Linkage.Ref(symbol.Name), kind)
		}
	}
}
