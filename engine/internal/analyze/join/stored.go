package join

// This file leads from the call of a field, a table or a parameter to the functions put in it.

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// maxKeepers is the number of symbols that may store functions in one place. Past it the place
// is a hub, such as a router's list of all handlers, and a call of it says little about any.
const maxKeepers = 8

// maxDefaults is the number of functions that a hub's own file may put in it as defaults.
const maxDefaults = 3

// maxCrowd bounds the uses that come of one table, which are its functions times its calls.
// With more than this of both, it is a hub too.
const maxCrowd = 32

// A callee is a node that is called, with what it can hold.
type callee struct {
	functions []step
	crowds    []wiring.Node    // that it gets more functions from
	hub       index.Ref        // its name, if it is one
	byFile    map[*file][]step // a hub's functions, by the file that stores them
}

func (p *callee) isHub() bool { return p.hub.Space == index.Hubs }

func (j *joiner) addStored() {
	crowds := j.findCrowds()
	isCrowd := func(node wiring.Node) bool { return crowds[node] != nil }
	callees := map[wiring.Node]*callee{}
	for _, f := range j.files {
		for _, call := range f.wiring.Calls {
			if callees[call.Callee] == nil {
				callees[call.Callee] = j.newCallee(call.Callee, isCrowd)
			}
			j.addCall(site{f, call.Site}, callees[call.Callee])
			for _, node := range callees[call.Callee].crowds {
				j.addCall(site{f, call.Site}, crowds[node])
			}
		}
	}
	j.addStandIns()
	j.addHeldMembers()
}

// findCrowds returns the hubs that have more than maxCrowd functions and calls.
func (j *joiner) findCrowds() map[wiring.Node]*callee {
	isWide := func(node wiring.Node) bool { return len(j.inflows[node]) > maxCrowd }
	callsOf := map[wiring.Node]int{}
	callsThrough := map[wiring.Node]int{}
	for _, f := range j.files {
		for _, call := range f.wiring.Calls {
			callsOf[call.Callee]++
		}
	}
	for callee, calls := range callsOf {
		for _, s := range j.traceUntil(callee, isWide) {
			if isWide(s.node) {
				callsThrough[s.node] += calls
			}
		}
	}
	crowds := map[wiring.Node]*callee{}
	for node, calls := range callsThrough {
		if calls <= maxCrowd {
			continue
		}
		functions := slices.DeleteFunc(j.trace(node)[1:], func(s step) bool { return !j.isFunction(s) })
		if len(functions) > maxCrowd {
			crowds[node] = j.newCrowd(node, functions)
		}
	}
	return crowds
}

// newCrowd returns a hub in which a closure's owner stands for the closure.
func (j *joiner) newCrowd(node wiring.Node, functions []step) *callee {
	p := &callee{functions: functions}
	j.makeHub(p, node)
	for _, s := range functions {
		if closure, ok := j.closures[s.node]; ok && !closure.owner().isTest() {
			closure.infer(p.hub, index.Provide, index.ByStorage)
		}
	}
	return p
}

// addStandIns makes a function implement a method, if a class puts it in a field of that method's name.
func (j *joiner) addStandIns() {
	for use := range j.notableUses() {
		if use.Kind&index.Extend == 0 {
			continue
		}
		for _, field := range use.site().owner().members() {
			method := index.Ref{Path: use.To.Path, Name: use.To.Name + "." + field.ref().Member()}
			if _, ok := j.symbols[wiring.SymbolNode(method)]; !ok || field.facts().Kind != index.KindField {
				continue
			}
			for _, in := range j.inflows[wiring.SymbolNode(field.ref())] {
				if held, ok := j.symbols[in.from]; ok && in.by == field && held.facts().Kind == index.KindFunction {
					held.declaration().infer(method, index.Override, index.ByStorage)
				}
			}
		}
	}
}

func (j *joiner) newCallee(node wiring.Node, isCrowd func(wiring.Node) bool) *callee {
	p := new(callee)
	keepers := map[symbol]bool{}
	for i, s := range j.traceUntil(node, isCrowd) {
		if isCrowd(s.node) {
			p.crowds = append(p.crowds, s.node)
		}
		if i > 0 && j.isFunction(s) {
			p.functions = append(p.functions, s)
			keepers[s.by] = true
		}
	}
	if len(keepers) > maxKeepers {
		j.makeHub(p, node)
	}
	return p
}

// isFunction reports whether a step comes from something that can be called.
func (j *joiner) isFunction(s step) bool {
	held, isSymbol := j.symbols[s.node]
	_, isClosure := j.closures[s.node]
	return isClosure && s.isKept || isSymbol && (held.facts().Kind.Callable() || held.facts().Kind == index.KindType)
}

func (j *joiner) makeHub(p *callee, node wiring.Node) {
	p.hub = index.Hubs.Ref(fmt.Sprintf("%016x", node))
	p.byFile = map[*file][]step{}
	for _, s := range p.functions {
		p.byFile[s.by.file] = append(p.byFile[s.by.file], s)
		if held, ok := j.symbols[s.node]; ok && !held.isTest() {
			held.provide(p.hub, index.ByStorage)
		}
	}
}

func (j *joiner) addCall(call site, p *callee) {
	if p.isHub() {
		call.require(match{space: index.Hubs, origin: index.ByStorage, keys: []index.Ref{p.hub}})
	}
	for _, s := range p.reachedFrom(call.file) {
		if s.by.isTest() && !call.owner().isTest() { // or else every test would seem to run what one gives
			continue
		}
		if closure, ok := j.closures[s.node]; ok {
			call.enter(closure, index.ByStorage)
			continue
		}
		kind := index.Call
		if !s.isKept {
			kind = handed
		}
		for _, function := range callables(j.symbols[s.node]) {
			call.infer(function.ref(), kind, index.ByStorage)
		}
	}
}

// reachedFrom returns the functions that a call in a file is taken to run. Of a hub's, those are
// its defaults: the few that the same file puts there.
func (p *callee) reachedFrom(f *file) []step {
	if !p.isHub() {
		return p.functions
	}
	if defaults := p.byFile[f]; len(defaults) <= maxDefaults {
		return defaults
	}
	return nil
}

// handed is the use of a function that is only passed to its caller. Whoever passes it is
// impacted already, and the caller's other callers are not.
const handed = index.Enclosed | index.Decorate

// callables returns what calling a symbol runs: itself, or a class's constructors.
func callables(s symbol) []symbol {
	if s.facts().Kind.Callable() {
		return []symbol{s}
	}
	var constructors []symbol
	for _, member := range s.members() {
		if member.facts().Kind == index.KindConstructor {
			constructors = append(constructors, member)
		}
	}
	return constructors
}

// enter adds the uses of a site that runs a closure.
func (s site) enter(closure site, origin index.Origin) {
	if closure.owner() == s.owner() {
		return
	}
	s.infer(closure.owner().ref(), index.Enclosed, origin)
	for _, ref := range closure.runs() {
		s.infer(ref, index.Indirect, origin)
	}
}

// addHeldMembers makes a literal the user of each of its members that no code names, since
// whatever it is given to must be what runs them.
func (j *joiner) addHeldMembers() {
	unnamed := maps.Clone(j.held)
	for use := range j.notableUses() {
		if _, ok := unnamed[use.To]; ok && !use.isIn(use.To) {
			delete(unnamed, use.To)
		}
	}
	for member, holder := range unnamed {
		holder.declaration().infer(member, index.Indirect, index.ByStorage)
	}
}

// heldMembers returns the members of literals, each with the variable or field that holds it.
func (memory *Joiner) heldMembers() map[index.Ref]symbol {
	held := map[index.Ref]symbol{}
	for _, f := range memory.files {
		for member, holder := range f.heldMembers() {
			held[symbol{f, member}.ref()] = symbol{f, holder}
		}
	}
	return held
}

func (f *file) heldMembers() map[int]int {
	holders := map[int]int{}
	for i := 1; i < len(f.Symbols); i++ {
		if kind := f.Symbols[i].Kind; kind != index.KindValue && kind != index.KindField {
			continue
		}
		own := f.Symbols[i].Decls[0]
		for n := i + 1; n < len(f.Symbols) && f.Symbols[n].Decls[0].Name < own.End; n++ {
			if strings.HasPrefix(f.Symbols[n].Name, f.Symbols[i].Name+".") {
				holders[n] = i
			}
		}
	}
	return holders
}
