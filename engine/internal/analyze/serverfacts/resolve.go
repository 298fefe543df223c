package serverfacts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/go-lsp"

	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// A resolver turns one file's mentions into uses.
type resolver struct {
	*update
	session  *session
	reasoner *infer.Reasoner // if any file is resolved from syntax
	inferred map[int]bool    // the offsets of the mentions that it has answered in the server's place
	doc      *syntax.Document
	unit     *unit
	uri      lsp.DocumentURI

	answers []answer // of each mention
	refused atomic.Bool
	results sync.Map // from a function to the types of its result

	lock    sync.Mutex // guards the rest
	uses    []index.Use
	links   []link
	modules []string
	shapes  []index.Shape
	gaps    []index.Gap
}

// newResolver returns one that asks a session, or if that is nil one that goes by syntax.
func newResolver(u *update, s *session, d *syntax.Document) *resolver {
	r := &resolver{update: u, session: s, doc: d, unit: u.units[d.File.Path], answers: make([]answer, len(d.Mentions))}
	if u.isSketched {
		r.reasoner = u.inference.Reasoner()
	}
	if s == nil || u.isGuest(d.Path) {
		r.session = nil
	} else {
		r.uri = s.uri(d.File.Path)
	}
	return r
}

func (r *resolver) resolve(ctx context.Context) error {
	if !slices.EqualFunc(r.doc.File.Symbols, r.unit.file.Symbols, func(a, b index.Symbol) bool { return a.Name == b.Name }) {
		return errInconsistent
	}
	ask := r.askDefinitions
	if viewer, ok := r.language.(lang.Viewer); ok && r.session != nil {
		ask = func(ctx context.Context) error { return r.askInViews(ctx, viewer) }
	}
	if err := ask(ctx); err != nil {
		return err
	}
	r.inferAcross()
	r.noteOwnBases()
	for _, step := range []func(context.Context) error{
		r.answerIncludes, r.answerStandIns, r.answerSame, r.noteIfNothingResolves, r.answerOwn, r.answerInherited,
		r.answerMethodReferences, r.answerRequests, r.answerTraced, r.answerArguments, r.answerHeld, r.answerVariants,
		r.addDefaults, r.addMentions, r.addDoubts, r.addUnwrittenConstructors,
		r.addImplied, r.addShapes, r.addImplementations, r.addLinkage,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// use records a use at a mention.
func (r *resolver) use(m *syntax.Mention, to index.Ref, kind index.UseKind) { r.infer(m, to, kind, 0) }

// infer is like use, for one that may rest on a rule.
func (r *resolver) infer(m *syntax.Mention, to index.Ref, kind index.UseKind, origin index.Origin) {
	line, col := r.doc.Text.Position(m.Offset)
	if r.isInferred(m) && !to.IsOutside() {
		origin = cmp.Or(origin, index.BySyntax)
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.uses = append(r.uses, index.Use{From: m.From, To: to, Kind: kind, Origin: origin, Line: line, Col: col, Passive: m.Passive})
	if !to.IsOutside() {
		r.links = append(r.links, link{m.Offset, refKey(to)})
	}
}

// depend records that the facts at an offset rest on something that they do not use.
func (r *resolver) depend(offset int, k key) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.links = append(r.links, link{offset, k})
}

// nowhere is the offset of what belongs to no symbol's surface.
const nowhere = -1

func (r *resolver) library(name string) index.Ref {
	return index.Modules.Ref(r.language.Info().Name + ":" + name)
}

func (r *resolver) addMentions(ctx context.Context) error {
	outside := map[string]bool{} // the dependencies that are no part of the project
	for i := range r.doc.Mentions {
		m, a := &r.doc.Mentions[i], r.answers[i]
		switch {
		case m.Required && len(a.places) == 0 && r.session != nil:
			r.gaps = append(r.gaps, index.Gap{Cause: r.servers.Gaps.RequiredMissing, Detail: m.Name})
		case m.Foreign != "" && !slices.ContainsFunc(a.targets, func(t target) bool { return t.symbol != symbol{r.unit, m.From} }):
			r.use(m, index.Foreign.Ref(m.Foreign), index.Override|index.Unwritten)
			continue
		case m.Dependency != "" && len(a.targets) == 0:
			outside[m.Dependency] = true
			r.use(m, r.library(m.Dependency), index.Import)
		case m.Place == syntax.Bare && !m.Local && m.Kind != index.Import && len(a.targets) == 0 && outside[r.doc.Libraries[m.Name]]:
			r.use(m, r.library(r.doc.Libraries[m.Name]), index.Read)
		}
		kind := m.Kind
		if m.Self && kind == index.Call && i > 0 && slices.ContainsFunc(r.answers[i-1].targets, isType) {
			kind = index.ExactCall
		}
		for _, t := range a.targets {
			if err := r.addTarget(ctx, m, t, kind); err != nil {
				return err
			}
		}
	}
	return nil
}

func isType(t target) bool { return !t.within && t.kind().IsType() }

const calls = index.Call | index.ExactCall

// addTarget records the uses that follow from one thing that a mention means.
func (r *resolver) addTarget(ctx context.Context, m *syntax.Mention, t target, kind index.UseKind) error {
	user := symbol{r.unit, m.From}
	switch {
	case t.access != 0:
		r.infer(m, t.ref(), t.access|index.Unwritten, index.ByConvention)
	case t.i == 0:
		r.modules = append(r.modules, t.file.Path)
		if kind == index.Import {
			r.use(m, t.ref(), kind)
		}
	case t.symbol == user && (t.within || m.Place == syntax.Key && t.facts().Decls[0].Name == m.Offset):
	case r.servers.Answers.Spelled && !r.isInferred(m) && t.name() != m.Name && (m.Name != "" || t.kind() != index.KindConstructor):
	case t.within:
		if kind&calls == 0 || !t.kind().Callable() {
			kind = index.Read
		}
		r.use(m, t.ref(), kind|index.Unwritten)
	case kind&calls != 0 && t.kind() == index.KindField && user.kind() == index.KindConstructor && !r.doc.InBody(m.Offset):
		r.use(m, t.ref(), index.Write) // its initializer
	case r.language.Info().Types.NamesConstructors && kind&calls != 0 && (isType(t) || t.kind() == index.KindConstructor):
		r.constructNamed(m, t.symbol, kind)
	case isType(t) && kind&calls != 0 && len(r.constructors()) > 0:
		if kind&index.Call != 0 {
			r.use(m, t.ref(), index.Construct)
		}
		return r.construct(ctx, m, t.symbol, kind)
	case t.is(syntax.Operator) && t.name() != m.Name && kind != index.Import:
		// Some servers add the method that a call runs, and others do not. It
		// is found in the same way for all.
	case t.is(syntax.Assigned):
		return r.addField(ctx, m, t.symbol, kind)
	default:
		r.use(m, t.ref(), kindOfUse(m, user, t.symbol, kind))
		for _, twin := range t.twins() {
			r.use(m, twin.ref(), kindOfUse(m, user, twin, kind)|index.Unwritten)
		}
	}
	return nil
}

// kindOfUse amends what a mention looks like by what it turned out to mean.
func kindOfUse(m *syntax.Mention, user, used symbol, kind index.UseKind) index.UseKind {
	switch {
	case kind == index.Import:
	case kind == index.Override && user.kind().Callable():
	case kind == index.Override || kind == index.Write && m.Place == syntax.Key:
		if used.kind() == index.KindField {
			return index.Write
		}
		return index.Read
	case kind == index.Extend && (!user.kind().IsType() || !used.kind().IsType()),
		kind == index.Construct && !used.kind().IsType(),
		kind&(calls|index.Write) != 0 && used.kind().IsType():
		return index.Read
	case used.is(syntax.Accessor) && m.Place != syntax.Bare && kind&calls == 0:
		return kind&index.Write | index.Call
	}
	return kind
}

// construct records the constructors that making a value of a type runs.
func (r *resolver) construct(ctx context.Context, m *syntax.Mention, class symbol, kind index.UseKind) error {
	return r.callMembers(ctx, m, class, r.constructors(), kind)
}

// callMembers records calls of those methods that a type has.
func (r *resolver) callMembers(ctx context.Context, m *syntax.Mention, class symbol, names []string, kind index.UseKind) error {
	ancestry, err := r.ancestry(ctx, class, m.Offset)
	for _, name := range names {
		r.depend(m.Offset, wordKey(name))
		if method, ok := firstMember(ancestry, name); ok {
			r.use(m, method.ref(), kind|index.Unwritten)
		}
	}
	return err
}

// addField records a use of a field that a method assigns to. If the class
// inherits a member of that name, the assignment declares nothing new.
func (r *resolver) addField(ctx context.Context, m *syntax.Mention, field symbol, kind index.UseKind) error {
	class, _ := field.parent()
	ancestry, err := r.ancestry(ctx, class, m.Offset)
	for _, ancestor := range ancestry {
		if member, ok := ancestor.member(field.name()); ok {
			r.use(m, member.ref(), kindOfUse(m, symbol{r.unit, m.From}, member, kind))
		}
	}
	return err
}

// facts returns the file's facts, once it is resolved.
func (r *resolver) facts() *index.File {
	file := new(*r.unit.file)
	file.Uses, file.Gaps, file.Pending = nil, r.doc.File.Gaps, false
	// A place keeps only its best-known uses, and one for each symbol.
	slices.SortFunc(r.uses, func(a, b index.Use) int {
		return cmp.Or(a.Line-b.Line, a.Col-b.Col, a.From-b.From, int(rank(a))-int(rank(b)),
			a.To.Compare(b.To), int(a.Kind)-int(b.Kind))
	})
	for _, use := range r.uses {
		if n := len(file.Uses); n > 0 {
			last := file.Uses[n-1]
			if last.Line == use.Line && last.Col == use.Col && last.From == use.From && (last.To == use.To || rank(last) < rank(use)) {
				continue
			}
		}
		file.Uses = append(file.Uses, use)
	}
	file.Shapes, file.Gaps = r.shapes, slices.Concat(file.Gaps, r.gaps, r.setting.setup.Gaps)
	if r.session == nil {
		file.Gaps = append(file.Gaps, index.Gap{Cause: r.aloneGap(file.Path), Reach: index.OnlyDoubts})
	}
	if r.refused.Load() {
		file.Gaps = append(file.Gaps, index.Gap{Cause: r.setting.server.Name + " gave an error for some of the names, so uses may be missing"})
	}
	m := outlineMemo(r.doc, r.setting.basis)
	m.modules = slices.Compact(slices.Sorted(slices.Values(r.modules)))
	m.complete(r.doc, r.links)
	if len(r.doc.File.Gaps) == 0 && r.session != nil && r.focus == nil {
		m.anchor(r.doc, file.Uses)
	}
	r.finish(file, m)
	return file
}

// finish adds what follows from a file's uses.
func (r *resolver) finish(file *index.File, m *memo) {
	file.Memo = m.encode()
	syntax.NoteLoose(file, r.doc.Text)
	r.wire(file)
}

// rank orders uses by how much is known of them.
func rank(use index.Use) uint8 {
	if use.To.Space == index.Modules && use.Kind != index.Import { // the import may yet mean the project's code
		return rank(index.Use{To: index.Ref{Space: index.Unimported}})
	}
	switch use.To.Space {
	case index.Quoted:
		return 1
	case index.Untyped, index.Unresolved, index.Unimported, index.Keywords, index.Library:
		return 2
	}
	return 0
}

var errInconsistent = errors.New("gave two different outlines of one file")

// constructors names the methods that calling a type runs.
func (a *analyzer) constructors() []string {
	if l, ok := a.language.(lang.Constructing); ok {
		return l.Constructors()
	}
	return nil
}
