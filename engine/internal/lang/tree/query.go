package tree

// This file reads queries in tree-sitter's notation. They are matched here and not by its
// own engine, which takes 0.1 s to compile a short one for TypeScript, and half as long
// as the parse to run it. A test holds the two to the same captures.

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"ripple/engine/internal/base/lazy"
)

// A Query is a list of patterns for one grammar. It is safe for concurrent use.
//
// Patterns may use kinds, fields, negated fields, wildcards, alternatives, anchors, "?",
// and the predicates #eq?, #any-of? and #match?, each also with "not-".
type Query struct {
	Source string

	grammar unsafe.Pointer
	names   *names
	byKind  [][]*pattern      // those that can match a node of each kind
	bits    map[string]uint64 // of each capture
}

// A pattern matches one node.
type pattern struct {
	kinds    []bool     // which it accepts; nil if it has choices
	choices  []*pattern // of which any may match
	field    uint16
	absent   []string // fields that the node must lack
	children []*pattern
	captures []string
	tests    []predicate

	optional bool
	anchored bool // no named node may come between it and the one before
	closed   bool // nor after its last child
}

type predicate struct {
	capture string
	holds   func(text string) bool
}

var queryToken = lazy.Regexp(`;.*|"(?:[^"\\]|\\.)*"|#[\w-]+\?|@[\w.]+|!?\w+:?|\S`)

// NewQuery compiles a query for a grammar, as its Go module's Language function returns it.
// Queries are part of the program, so it panics on a bad one.
func NewQuery(grammar unsafe.Pointer, source string) *Query {
	q := &Query{Source: source, grammar: grammar, names: loadNames(grammar), bits: map[string]uint64{}}
	q.byKind = make([][]*pattern, len(q.names.kinds))
	tokens := slices.DeleteFunc(queryToken().FindAllString(source, -1), func(t string) bool { return t[0] == ';' })
	for c := (compiler{q, tokens, nil}); len(c.tokens) > 0; c.tests = nil {
		p := c.pattern()
		p.tests = c.tests
		for kind := range q.byKind {
			if p.accepts(kind) {
				q.byKind[kind] = append(q.byKind[kind], p)
			}
		}
	}
	return q
}

func (p *pattern) accepts(kind int) bool {
	return p.kinds != nil && p.kinds[kind] || slices.ContainsFunc(p.choices, func(c *pattern) bool {
		return c.accepts(kind)
	})
}

type compiler struct {
	*Query
	tokens []string
	tests  []predicate // of the pattern being read
}

func (c *compiler) next() string {
	token := c.tokens[0]
	c.tokens = c.tokens[1:]
	return token
}

func (c *compiler) at(prefix string) bool {
	return len(c.tokens) > 0 && strings.HasPrefix(c.tokens[0], prefix)
}

func (c *compiler) skip(token string) bool {
	found := len(c.tokens) > 0 && c.tokens[0] == token
	if found {
		c.next()
	}
	return found
}

func (c *compiler) check(ok bool, problem string) {
	if !ok {
		panic(fmt.Sprintf("bad query: %s, before %q", problem, c.tokens[:min(len(c.tokens), 8)]))
	}
}

func (c *compiler) pattern() *pattern {
	p := new(pattern)
	switch token := c.next(); {
	case strings.HasSuffix(token, ":"):
		field := slices.Index(c.names.fields, strings.TrimSuffix(token, ":"))
		c.check(field > 0, "no field "+token)
		p = c.pattern()
		p.field = uint16(field)
		return p
	case token == "[":
		for !c.skip("]") {
			p.choices = append(p.choices, c.pattern())
		}
	case token == "(" && (c.at("(") || c.at("[") || c.at(`"`)): // a pattern with its predicates
		p = c.pattern()
		c.children(new(pattern))
	case token == "(":
		p.kinds = c.kinds(c.next(), true)
		c.children(p)
	case token == "_":
		p.kinds = slices.Repeat([]bool{true}, len(c.names.kinds))
	default:
		p.kinds = c.kinds(c.unquote(token), false)
	}
	p.optional = c.skip("?")
	for c.at("@") {
		name := c.next()[1:]
		if c.bits[name] == 0 {
			c.check(len(c.bits) < 64, "too many captures")
			c.bits[name] = 1 << len(c.bits)
		}
		p.captures = append(p.captures, name)
	}
	return p
}

func (c *compiler) kinds(name string, named bool) []bool {
	kinds := make([]bool, len(c.names.kinds))
	for i, kind := range c.names.kinds {
		kinds[i] = c.names.named[i] == named && (kind == name || named && name == "_" && kind != Error)
	}
	c.check(slices.Contains(kinds, true), "no kind "+name)
	return kinds
}

func (c *compiler) children(p *pattern) {
	for !c.skip(")") {
		switch {
		case c.skip("."):
			p.closed = true
		case c.at("!"):
			p.absent = append(p.absent, c.next()[1:])
		case c.at("(") && strings.HasPrefix(c.tokens[1], "#"):
			c.predicate()
		default:
			child := c.pattern()
			child.anchored = p.closed
			p.closed = false
			p.children = append(p.children, child)
		}
	}
}

func (c *compiler) predicate() {
	c.next()
	name, negated := strings.CutPrefix(c.next()[1:], "not-")
	capture := c.next()[1:]
	var words []string
	for !c.skip(")") {
		words = append(words, c.unquote(c.next()))
	}
	holds := func(text string) bool { return slices.Contains(words, text) }
	if name == "match?" {
		holds = regexp.MustCompile(words[0]).MatchString
	}
	c.check(name == "match?" || name == "eq?" || name == "any-of?", "no predicate "+name)
	c.tests = append(c.tests, predicate{capture, func(text string) bool { return holds(text) != negated }})
}

func (c *compiler) unquote(token string) string {
	text, err := strconv.Unquote(token)
	c.check(err == nil, token+" is no string")
	return text
}
