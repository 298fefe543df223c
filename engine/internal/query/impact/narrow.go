package impact

// This file drops the tests that cannot go any of the ways that lead to them: a call through
// an interface lands in a type's method only for a test that makes such a value.

import (
	"math/big"
	"math/bits"
	"slices"

	"ripple/engine/internal/lang"
	"ripple/index"
)

// A testSet has a bit for each test of a suite. It is never changed, so it can be shared.
type testSet = *big.Int

// A narrower works out which tests can meet the needs of links.
type narrower struct {
	*linker
	all    testSet
	able   map[need]testSet
	effort int // what is left, in links; without any, every test is taken to be able
}

func newNarrower(l *linker) *narrower {
	const effort = 3_000_000
	one := big.NewInt(1)
	all := new(big.Int).Lsh(one, uint(len(l.Tests)))
	return &narrower{linker: l, all: all.Sub(all, one), able: map[need]testSet{}, effort: effort}
}

// spread returns the tests that some links lead to, by a way whose needs they all meet. It
// leaves out the links that need one thing, and is false if the effort runs out.
func (n *narrower) spread(starts []link, without need) (testSet, bool) {
	var (
		found   = new(big.Int)
		allowed = map[node]testSet{}
		queued  = map[node]bool{}
		queue   []node
	)
	follow := func(set testSet, l link) {
		if l.needs != nothing && l.needs == without {
			return
		} else if l.needs != nothing {
			set = n.both(set, n.meeting(l.needs))
		}
		if test, ok := n.testOf(l.to); ok {
			found.SetBit(found, test, found.Bit(test)|set.Bit(test))
		} else if wider := n.either(allowed[l.to], set); wider != allowed[l.to] {
			allowed[l.to] = wider
			if !queued[l.to] {
				queued[l.to] = true
				queue = append(queue, l.to)
			}
		}
	}
	for _, l := range starts {
		follow(n.all, l)
	}
	for ; len(queue) > 0 && n.effort > 0; queue = queue[1:] {
		from := queue[0]
		queued[from] = false
		for _, l := range n.linksOf(from) {
			n.effort--
			follow(allowed[from], l)
		}
	}
	return found, len(queue) == 0
}

func (n *narrower) both(a, b testSet) testSet {
	switch {
	case a == n.all:
		return b
	case b == n.all || a == b:
		return a
	}
	n.effort -= len(a.Bits()) / 8
	return new(big.Int).And(a, b)
}

// either returns the union of two sets, which is the first itself if that has all of the second.
func (n *narrower) either(a, b testSet) testSet {
	switch {
	case a == b || a == n.all || b.Sign() == 0:
		return a
	case a == nil || b == n.all:
		return b
	}
	n.effort -= len(a.Bits()) / 8
	if union := new(big.Int).Or(a, b); union.Cmp(a) != 0 {
		return union
	}
	return a
}

// meeting returns the tests that may meet a need.
func (n *narrower) meeting(want need) testSet {
	if set, ok := n.able[want]; ok {
		return set
	}
	n.able[want] = n.all // for as long as it is not known
	if typ, isType := want.makes.Get(); !isType {
		if set, ok := n.spread(n.requests(), want); ok {
			n.able[want] = new(big.Int).AndNot(n.suspects(set), set)
		}
	} else if m := n.makersOf(typ); m.isAll {
		var starts []link
		for _, id := range m.code {
			starts = append(starts, link{to: id})
		}
		if set, ok := n.spread(starts, want); ok && set.Cmp(n.all) != 0 {
			n.able[want] = set
		}
	}
	return n.able[want]
}

// suspects returns the tests that may send a request, given those that are known to. Where few are, that is all.
func (n *narrower) suspects(known testSet) testSet {
	count := 0
	for _, word := range known.Bits() {
		count += bits.OnesCount(uint(word))
	}
	if count < minRequesters {
		return n.all
	}
	found, seen := new(big.Int), map[node]bool{}
	queue := slices.Clone(lang.Once(n.Project, "code that may request", n.mayRequest))
	for ; len(queue) > 0; queue = queue[1:] {
		to := queue[0].to
		isProduct := int(to) < n.g.Len() && !n.g.Is(to, index.TestCode)
		if test, ok := n.testOf(to); ok {
			found.SetBit(found, test, 1)
		} else if !isProduct && !seen[to] {
			seen[to] = true
			queue = append(queue, n.linksOf(to)...)
		}
	}
	return found
}

// requests returns links to the test code that requests any endpoint.
func (n *narrower) requests() (links []link) {
	for route := range n.g.Space(index.Routes) {
		for _, edge := range n.g.Users(route) {
			isOwnCode := n.g.Is(edge.Other, index.TestCode) && !n.g.Is(edge.Other, index.Implicit|index.SetUp)
			if edge.Kinds&(index.Require|index.MayRequire) != 0 && isOwnCode {
				links = append(links, link{to: edge.Other})
			}
		}
	}
	return links
}
