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

// A step is one declaration, or one statement outside any, as loading takes it.
type step struct {
	id     uint64 // the same in each version of the file that has it
	symbol string // empty for a statement
	start  int

	acts     bool     // it may change what later steps find
	observes bool     // it may find what earlier steps have done
	callsOwn bool     // it calls the file's own code, which may need any other step
	needs    []string // the file's symbols that it names
}

// Reordered returns the symbols of a file that loading now meets after other steps than it
// did before, where that can matter. The file's own symbol stands for its statements.
func Reordered(old, now *Document) (symbols []string) {
	oldSteps, steps := old.steps(), now.steps()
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
		declaring[s.symbol] += s.id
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
	bySymbol[0] = d.statementSteps()
	for i := 1; i < len(bySymbol); i++ {
		bySymbol[i] = d.declarationSteps(i)
	}
	for _, m := range d.Mentions {
		own := bySymbol[d.OwnerAt(m.Offset)]
		next := sort.Search(len(own), func(i int) bool { return own[i].start > m.Offset })
		if next > 0 && m.Kind != index.Import && m.Place != Quoted && m.Place != Declared && !d.InBody(m.Offset) {
			d.noteMention(own[next-1], m)
		}
	}
	steps := slices.Concat(bySymbol...)
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.start, b.start) })
	return steps
}

func (d *Document) declarationSteps(i int) (steps []*step) {
	symbol := &d.File.Symbols[i]
	isValue := symbol.Kind == index.KindValue || symbol.Kind == index.KindField
	if d.Details[i].Traits&(Hoisted|Assigned) != 0 || d.Loading == Initialized && !isValue {
		return nil
	}
	for n, decl := range symbol.Decls {
		steps = append(steps, &step{id: checksum.String(uint64(n), symbol.Name), symbol: symbol.Name, start: decl.Start})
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
		isImport := slices.ContainsFunc(words[:min(len(words), 1)], func(w Word) bool { return w.Role == InImport })
		if len(words) == 0 || d.OwnerAt(span.Start) != 0 || isImport && d.Loading != Executed {
			continue
		}
		hash := d.hashTree(0, span)
		repeats[hash]++
		steps = append(steps, &step{
			id: checksum.Mix(hash, repeats[hash]), start: span.Start,
			observes: isImport, acts: isImport && !slices.ContainsFunc(d.TokensIn(span), isUsed),
		})
	}
	return steps
}

// noteMention adds to a step what it does by a mention outside any function's body.
func (d *Document) noteMention(s *step, m Mention) {
	owner := d.Owner(m.Offset)
	calls := m.Kind&(index.Call|index.ExactCall) != 0
	s.acts = s.acts || calls || m.Kind == index.Extend || owner.Kind == index.KindFile
	s.observes = s.observes || !owner.Kind.Callable() && m.Place != Key
	if m.Place != Bare || m.Local || d.Loading != Executed {
		return
	}
	parent, _ := Split(s.symbol)
	for _, name := range []string{Join(parent, m.Name), m.Name} {
		if _, ok := d.Symbol(name); ok {
			s.needs, s.callsOwn = append(s.needs, name), s.callsOwn || calls
			return
		}
	}
}
