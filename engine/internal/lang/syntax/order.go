package syntax

// This file tells which declarations and statements have changed places in a way that counts.

import (
	"cmp"
	"slices"
	"sort"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang/lexer"
	"ripple/index"
)

// A Loading says what of a file is run, in its order, when the file is loaded.
type Loading uint8

// The ways of loading.
const (
	Executed    Loading = iota // every statement and declaration, unless that is [Hoisted]
	Initialized                // only statements, and the values of variables and fields
	Compiled                   // nothing
)

// A step is one declaration, or one statement of a file or a type, as loading takes it.
type step struct {
	id     uint64 // the same in each version of the file that has it
	symbol string // that is declared, or that owns the statement
	start  int

	isStatement bool

	acts     bool     // it may change what later steps find
	observes bool     // it may find what earlier steps have done
	callsOwn bool     // it calls the file's own code, which may need any other step
	needs    []string // the file's symbols that it names
}

// Reordered returns the symbols of a file that loading now meets after other steps than it
// did before, where that can matter. A file or a type stands for its statements.
func Reordered(old, now *Document) (symbols []string) {
	oldSteps := old.steps()
	steps := now.steps()
	oldSteps, steps = shared(oldSteps, steps), shared(steps, oldSteps)

	// An edited step is taken as it is now, so that only its place can differ.
	byID := map[uint64]*step{}
	for _, s := range steps {
		byID[s.id] = s
	}
	for i, s := range oldSteps {
		oldSteps[i] = byID[s.id]
	}
	before, after := precedents(oldSteps), precedents(steps)
	for _, s := range steps {
		if before[s] != after[s] {
			symbols = append(symbols, s.symbol)
		}
	}
	return symbols
}

// shared returns those of some steps that are also among others.
func shared(steps, others []*step) []*step {
	ids := map[uint64]bool{}
	for _, s := range others {
		ids[s.id] = true
	}
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !ids[s.id] })
}

// precedents returns for each step a hash of the set of those before it on which it may depend.
func precedents(steps []*step) map[*step]uint64 {
	hashes := map[*step]uint64{}
	var all, acting uint64
	declaring := map[string]uint64{}
	for _, s := range steps {
		switch {
		case s.callsOwn:
			hashes[s] = all
		case s.acts || s.observes:
			hashes[s] = acting
		}
		for _, name := range s.needs {
			hashes[s] += declaring[name]
		}
		all += s.id
		if !s.isStatement {
			declaring[s.symbol] += s.id
		}
		if s.acts {
			acting += s.id
		}
	}
	return hashes
}

// steps returns those of the file, in order.
func (d *Document) steps() []*step {
	if d.Loading == Compiled {
		return nil
	}
	bySymbol := make([][]*step, len(d.File.Symbols))
	for i := 1; i < len(bySymbol); i++ {
		bySymbol[i] = d.declarationSteps(i)
	}
	for _, s := range d.statementSteps() {
		owner := d.OwnerAt(s.start)
		bySymbol[owner] = append(bySymbol[owner], s)
	}
	byStart := func(a, b *step) int { return cmp.Compare(a.start, b.start) }
	for _, own := range bySymbol {
		slices.SortStableFunc(own, byStart)
	}
	for _, m := range d.Mentions {
		own := bySymbol[d.OwnerAt(m.Offset)]
		next := sort.Search(len(own), func(i int) bool { return own[i].start > m.Offset })
		if next > 0 && m.Kind != index.Import && m.Place != Quoted && m.Place != Declared && !d.InBody(m.Offset) {
			d.noteMention(own[next-1], m)
		}
	}
	steps := slices.Concat(bySymbol...)
	slices.SortStableFunc(steps, byStart)
	return steps
}

func (d *Document) declarationSteps(i int) (steps []*step) {
	symbol, traits := &d.File.Symbols[i], d.Details[i].Traits
	isValue := symbol.Kind == index.KindValue || symbol.Kind == index.KindField
	isRun := traits&Initializer != 0
	if traits&(Hoisted|Assigned) != 0 || d.Loading == Initialized && !isValue && !isRun {
		return nil
	}
	for n, decl := range symbol.Decls {
		id := checksum.String(uint64(n), symbol.Name)
		steps = append(steps, &step{id: id, symbol: symbol.Name, start: decl.Start, acts: isRun})
	}
	return steps
}

// statementSteps takes an import to act only if nothing uses it, as it is then there for what it does.
func (d *Document) statementSteps() (steps []*step) {
	used := map[string]bool{}
	for _, m := range d.Mentions {
		used[m.Name] = used[m.Name] || m.Kind != index.Import && m.Place == Bare
	}
	isUsed := func(t lexer.Token) bool { return used[t.Text(d.Text.Content)] }
	repeats := map[uint64]uint64{}
	for _, span := range d.Statements {
		words := d.WordsIn(span)
		owner := d.Owner(span.Start)
		if len(words) == 0 || owner.Kind != index.KindFile && !isInsideType(owner, span) {
			continue
		}
		isImport := words[0].Role == InImport
		if isImport && d.Loading != Executed {
			continue
		}
		hash := d.hashTree(checksum.String(0, owner.Name), span)
		repeats[hash]++
		steps = append(steps, &step{
			id: checksum.Mix(hash, repeats[hash]), symbol: owner.Name, start: span.Start, isStatement: true,
			observes: isImport, acts: isImport && !slices.ContainsFunc(d.TokensIn(span), isUsed),
		})
	}
	return steps
}

func isInsideType(symbol *index.Symbol, statement Span) bool {
	return symbol.Kind.IsType() && slices.ContainsFunc(symbol.Decls, func(decl index.Decl) bool {
		return decl.Body <= statement.Start && statement.End <= decl.End
	})
}

// noteMention adds to a step what it does by a mention outside any function's body.
func (d *Document) noteMention(s *step, m Mention) {
	owner := d.Owner(m.Offset)
	calls := m.Kind&(index.Call|index.ExactCall) != 0
	s.acts = s.acts || calls || m.Kind == index.Extend || s.isStatement
	s.observes = s.observes || !owner.Kind.Callable() && m.Place != Key
	if m.Place != Bare || m.Scope.Local || d.Loading != Executed {
		return
	}
	parent, _ := Split(s.symbol)
	if s.isStatement {
		parent = s.symbol
	}
	for _, name := range []string{Join(parent, m.Name), m.Name} {
		if _, ok := d.Symbol(name); ok {
			s.needs = append(s.needs, name)
			s.callsOwn = s.callsOwn || calls
			return
		}
	}
}
