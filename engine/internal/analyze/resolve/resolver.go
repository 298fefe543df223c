package resolve

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An oracle says what the names in one file mean.
type oracle interface {
	// answerAll gives the first answers, for all the mentions that are worth asking about.
	answerAll(ctx context.Context) error

	// answerBases does so for a file that has only the mentions of its types' bases.
	answerBases(ctx context.Context) error

	// answerSome answers some mentions, by their indexes.
	answerSome(ctx context.Context, mentions []int) error

	// ask finds what a word of any file means for a mention, which has led there by so many hops.
	ask(ctx context.Context, kind checker.Kind, path string, offset int, m *syntax.Mention, hops int) (answer, error)

	// holdsClass reports whether a variable holds a class, and not one of its values.
	holdsClass(ctx context.Context, m *syntax.Mention) (bool, error)

	// addRelations records how the file's declarations stand to others, where no mention says so.
	addRelations(ctx context.Context) error

	// origin returns the evidence for what it has said of a mention.
	origin(m *syntax.Mention) index.Origin

	// inFlight returns how many questions it may be asked at once.
	inFlight() int

	// source returns the name of its checker, or "" for the scope rules.
	source() string

	// beside returns an oracle like itself for another file.
	beside(other *resolver) oracle
}

// maxHops is how often an answer may lead to a further question.
const maxHops = 3

// An answer is what is known of a mention.
type answer struct {
	targets []target

	asked        bool
	found        bool            // it means something, if only a local or a library's name
	leadsOutside bool            // that is not merely one of the project's imports
	isMissing    bool            // it is required, and a checker has not found it
	bySyntax     bool            // no checker has been asked
	isSettled    bool            // the scope rules have given what the checker would
	places       []checker.Place // that a checker has given
}

// A target is a symbol that a mention means.
type target struct {
	outline.Symbol
	within bool          // it means something nameless inside it, such as a closure
	access index.UseKind // it means a generated member that does this with it
}

func isType(t target) bool { return !t.within && t.Kind().IsType() }

// A resolver turns one file's mentions into uses.
type resolver struct {
	*Project
	oracle oracle
	doc    *syntax.Document
	unit   *outline.Unit

	answers []answer            // of each mention
	refused atomic.Bool         // the checker has given an error for some question
	imports func() map[int]bool // see importOffsets
	results sync.Map            // from a function to the types of its result

	lock         sync.Mutex // guards the rest
	uses         []index.Use
	dependencies []outline.Dependency
	modules      []string
	shapes       []index.Shape
	gaps         []index.Gap
}

func (p *Project) newResolver(d *syntax.Document, newOracle func(*resolver) oracle) *resolver {
	r := &resolver{Project: p, doc: d, unit: p.Units[d.File.Path], answers: make([]answer, len(d.Mentions))}
	r.imports = sync.OnceValue(func() map[int]bool { return importOffsets(d) })
	r.oracle = newOracle(r)
	return r
}

var errInconsistent = errors.New("gave two different outlines of one file")

func (r *resolver) resolve(ctx context.Context) error {
	sameName := func(a, b index.Symbol) bool { return a.Name == b.Name }
	if !slices.EqualFunc(r.doc.File.Symbols, r.unit.File.Symbols, sameName) {
		return errInconsistent
	}
	return inTurn(ctx, r.oracle.answerAll, r.answerByRules, r.record)
}

// answerByRules answers what the oracle cannot. Each rule may rest on the answers of those before it.
func (r *resolver) answerByRules(ctx context.Context) error {
	return inTurn(ctx,
		r.answerSame,
		r.answerOwn, r.answerInherited, r.answerMethodReferences, // from the ancestry of a class
		r.answerRequests, r.answerTraced, // from what a framework passes by name
		r.answerArguments, r.answerHeld, // from what their receivers mean
		r.answerVariants,
	)
}

// record turns the answers into facts.
func (r *resolver) record(ctx context.Context) error {
	if err := inTurn(ctx, r.addDefaults, r.addMentions, r.addExpansions); err != nil {
		return err
	}
	r.addDoubts()
	r.addShorthands()
	r.addUnwrittenConstructors()
	r.addCallsThroughLibraries()
	return inTurn(ctx, r.addImplied, r.addShapes, r.oracle.addRelations)
}

func inTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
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
	use := index.Use{From: m.From, To: to, Kind: kind, Origin: origin, Passive: m.Passive}
	use.Line, use.Col = r.doc.Text.Position(m.Offset)
	if !to.IsOutside() {
		use.Origin = cmp.Or(origin, r.oracle.origin(m))
		r.depend(m.Offset, outline.RefKey(to))
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.uses = append(r.uses, use)
}

// depend records that the facts at an offset rest on something.
func (r *resolver) depend(offset int, key outline.Key) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.dependencies = append(r.dependencies, outline.Dependency{Offset: offset, Key: key})
}

// nowhere is the offset of what belongs to no symbol's surface.
const nowhere = -1

// result returns the file's unit, once it is resolved.
func (r *resolver) result() *outline.Unit {
	file := new(*r.unit.File)
	file.Uses = bestUses(r.uses)
	file.Shapes = r.shapes
	file.Pending = false
	file.Gaps = slices.Concat(r.doc.File.Gaps, r.gaps, r.Setup.Gaps)
	if r.refused.Load() {
		cause := r.oracle.source() + " gave an error for some of the names, so uses may be missing"
		file.Gaps = append(file.Gaps, index.Gap{Cause: cause})
	}
	memo := outline.NewMemo(r.doc, r.Basis)
	memo.Modules = slices.Compact(slices.Sorted(slices.Values(r.modules)))
	memo.Others = r.mentionsWhere(r.isOther)
	memo.Complete(r.doc, r.dependencies)
	return outline.NewUnit(file, memo)
}

// bestUses puts uses in source order. A place keeps only its best-known ones, and one for each symbol.
func bestUses(uses []index.Use) (kept []index.Use) {
	slices.SortFunc(uses, func(a, b index.Use) int {
		return cmp.Or(a.Line-b.Line, a.Col-b.Col, a.From-b.From,
			doubtfulness(a)-doubtfulness(b), a.To.Compare(b.To), cmp.Compare(a.Kind, b.Kind))
	})
	for _, use := range uses {
		if n := len(kept); n > 0 {
			last := kept[n-1]
			isSamePlace := last.Line == use.Line && last.Col == use.Col && last.From == use.From
			if isSamePlace && (last.To == use.To || outranks(last, use)) {
				continue
			}
		}
		kept = append(kept, use)
	}
	return kept
}

// outranks reports whether a use makes another at its place needless. What is called on the
// value of a member, as by len(a.b), says nothing of which member that is.
func outranks(use, other index.Use) bool {
	if use.Kind&index.Unwritten != 0 && other.To.Space == index.Untyped {
		return false
	}
	return doubtfulness(use) < doubtfulness(other)
}

// doubtfulness orders uses by how little is known of them.
func doubtfulness(use index.Use) int {
	switch space := use.To.Space; {
	case space == index.Quoted:
		return 1
	case space == index.Modules && use.Kind != index.Import: // the import may yet mean the project's code
		return 2
	case space == index.Namespaces, space == index.Keywords: // the name is used in a second way
	case space.IsDoubt():
		return 2
	}
	return 0
}
