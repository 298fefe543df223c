package resolve

// This file is the oracle that asks a checker.

import (
	"context"
	"slices"
	"sync"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// checked is the oracle that has a checker.
type checked struct {
	*resolver
	checker  checker.Checker
	name     string
	rules    func() *infer.Reasoner
	inferred map[int]bool // the offsets of the mentions that the scope rules have answered in its place
}

func newChecked(r *resolver, c checker.Checker, name string) oracle {
	rules := sync.OnceValue(func() *infer.Reasoner { return r.Scopes().Reasoner() })
	return &checked{resolver: r, checker: c, name: name, rules: rules}
}

func (c *checked) source() string { return c.name }
func (c *checked) inFlight() int  { return 32 }

func (c *checked) beside(other *resolver) oracle {
	if c.IsGuest(other.doc.Path) {
		return newReasoned(other)
	}
	return newChecked(other, c.checker, c.name)
}

func (c *checked) origin(m *syntax.Mention) index.Origin {
	if c.inferred[m.Offset] {
		return index.BySyntax
	}
	return 0
}

func (c *checked) answerAll(ctx context.Context) error {
	ask := c.askSparingly
	if c.Servers.Quirks.Views != nil {
		ask = c.askAtOnce
	}
	if err := ask(ctx); err != nil {
		return err
	}
	c.inferRest()
	c.noteOwnBases()
	return inTurn(ctx, c.answerIncludes, c.answerStandIns, c.noteSilence)
}

func (c *checked) answerBases(ctx context.Context) error {
	if err := c.checker.Steadily(ctx, func() error { return c.askSparingly(ctx) }); err != nil {
		return err
	}
	c.inferRest()
	return nil
}

func (c *checked) answerSome(ctx context.Context, mentions []int) error {
	return c.askAbout(ctx, checker.File{Path: c.doc.Path}, checker.Definition, mentions, 0)
}

// askAtOnce answers each mention that is worth asking about, for a checker that must be shown the file anew each time.
func (c *checked) askAtOnce(ctx context.Context) error {
	worthAsking := c.mentionsWhere(func(m *syntax.Mention, _ answer) bool { return c.Vocabulary.WorthAsking(m, c.doc) })
	return c.askAbout(ctx, checker.File{Path: c.doc.Path, Syntax: c.doc}, checker.Definition, worthAsking, 0)
}

// mentionsWhere returns the indexes of the mentions that pass a test.
func (r *resolver) mentionsWhere(test func(*syntax.Mention, answer) bool) (mentions []int) {
	for i := range r.doc.Mentions {
		if test(&r.doc.Mentions[i], r.answers[i]) {
			mentions = append(mentions, i)
		}
	}
	return mentions
}

// askAbout puts one kind of question about some mentions, all at once, and fills in their answers.
func (c *checked) askAbout(ctx context.Context, file checker.File, kind checker.Kind, mentions []int, hops int) error {
	if kind == checker.Definition {
		mentions = c.settle(mentions)
	}
	questions := make([]checker.Question, len(mentions))
	for n, i := range mentions {
		questions[n] = checker.Question{Kind: kind, Offset: c.doc.Mentions[i].Offset, Name: c.doc.Mentions[i].Name}
	}
	replies, err := c.put(ctx, file, questions...)
	if err != nil {
		return err
	}
	return parallel.Each(ctx, len(mentions), c.inFlight(), func(ctx context.Context, n int) (err error) {
		i := mentions[n]
		c.answers[i], err = c.answerOf(ctx, replies[n], &c.doc.Mentions[i], hops)
		return err
	})
}

// put asks the checker. A refusal leaves its reply empty, and the facts with a gap.
func (c *checked) put(ctx context.Context, file checker.File, questions ...checker.Question) ([]checker.Reply, error) {
	if len(questions) == 0 {
		return nil, nil
	}
	replies, err := c.checker.Ask(ctx, file, questions)
	if slices.ContainsFunc(replies, func(reply checker.Reply) bool { return reply.Refused }) {
		c.refused.Store(true)
	}
	return replies, err
}

func (c *checked) ask(
	ctx context.Context, kind checker.Kind, path string, offset int, m *syntax.Mention, hops int,
) (answer, error) {
	replies, err := c.put(ctx, checker.File{Path: path}, checker.Question{Kind: kind, Offset: offset})
	if err != nil {
		return answer{}, err
	}
	return c.answerOf(ctx, replies[0], m, hops)
}

// answerOf finds the symbols that a reply means for a mention.
func (c *checked) answerOf(ctx context.Context, reply checker.Reply, m *syntax.Mention, hops int) (answer, error) {
	if m.Place == syntax.Key && len(reply.Places) > 1 { // that "{a}" also declares itself says nothing of what it fills
		reply.Places = slices.DeleteFunc(slices.Clone(reply.Places), func(place checker.Place) bool {
			return place.Path == c.doc.Path && place.Start == m.Offset && m.Kind == index.Write
		})
	}
	a := answer{asked: true}
	for _, place := range reply.Places {
		targets, err := c.locate(ctx, place, m, hops)
		if err != nil {
			return a, err
		}
		if c.isMisheard(m, place, targets) {
			continue
		}
		a.found = true
		a.places = append(a.places, place)
		a.leadsOutside = a.leadsOutside || place.IsOutside()
		for _, t := range targets {
			if !slices.Contains(a.targets, t) {
				a.targets = append(a.targets, t)
			}
		}
	}
	return a, nil
}

func (c *checked) holdsClass(ctx context.Context, m *syntax.Mention) (bool, error) {
	question := checker.Question{Kind: checker.HoldsClass, Offset: m.Offset}
	replies, err := c.put(ctx, checker.File{Path: c.doc.Path}, question)
	return err == nil && replies[0].IsClass, err
}

// inferRest has the scope rules answer what the checker has not, where it does not read the
// files of guests or lacks libraries.
func (c *checked) inferRest() {
	if !c.UsesScopes {
		return
	}
	rules := reasoned{c.resolver, c.rules()}
	c.inferred = map[int]bool{}
	for _, i := range c.mentionsWhere(func(m *syntax.Mention, a answer) bool {
		return len(a.targets) == 0 && !a.leadsOutside && c.Vocabulary.WorthAsking(m, c.doc)
	}) {
		m := &c.doc.Mentions[i]
		if a := rules.meaningOf(m); len(a.targets) > 0 {
			c.answers[i] = a
			c.inferred[m.Offset] = true
		}
	}
}

// answerIncludes finds the files that are included.
func (c *checked) answerIncludes(ctx context.Context) error {
	if c.Servers.Quirks.IsIncluded == nil {
		return nil
	}
	includes := c.mentionsWhere(func(m *syntax.Mention, _ answer) bool { return m.Place == syntax.Module })
	return c.askAbout(ctx, checker.File{Path: c.doc.Path}, checker.Included, includes, maxHops)
}

// answerStandIns resolves the names that the compiler passed over, in a macro's body or
// a branch that is switched off, by asking what they mean at the end of the file.
func (c *checked) answerStandIns(ctx context.Context) error {
	var firsts []int
	byName := map[string][]int{}
	for _, i := range c.mentionsWhere(func(m *syntax.Mention, a answer) bool {
		_, hasStandIn := c.doc.StandIns[m.Name]
		return hasStandIn && m.Place == syntax.Bare && !a.found && c.Vocabulary.WorthAsking(m, c.doc)
	}) {
		name := c.doc.Mentions[i].Name
		if byName[name] == nil {
			firsts = append(firsts, i)
		}
		byName[name] = append(byName[name], i)
	}
	err := c.askAbout(ctx, checker.File{Path: c.doc.Path, Syntax: c.doc}, checker.StandIn, firsts, maxHops)
	for _, group := range byName {
		c.share(group)
	}
	return err
}

// noteSilence marks the required mentions that were not found. It notes a gap if the checker resolves
// nothing in the file, not even a declaration to itself, as it does for a file that no build takes in.
func (c *checked) noteSilence(ctx context.Context) error {
	anyFound, anyWorthAsking := false, false
	for i := range c.doc.Mentions {
		m, a := &c.doc.Mentions[i], &c.answers[i]
		a.isMissing = m.Fallback.Silence == syntax.Fatal && !a.found
		anyFound = anyFound || a.found && !a.isSettled
		anyWorthAsking = anyWorthAsking || c.Vocabulary.WorthAsking(m, c.doc)
	}
	if anyFound || !anyWorthAsking || c.Servers.Gaps.NothingResolved == "" {
		return nil
	}
	var questions []checker.Question
	if symbols := c.doc.File.Symbols; len(symbols) > 1 {
		questions = append(questions, checker.Question{Kind: checker.Definition, Offset: symbols[1].Decls[0].Name})
	}
	if settled := c.mentionsWhere(func(_ *syntax.Mention, a answer) bool { return a.isSettled }); len(settled) > 0 {
		offset := c.doc.Mentions[settled[0]].Offset
		questions = append(questions, checker.Question{Kind: checker.Definition, Offset: offset})
	}
	replies, err := c.put(ctx, checker.File{Path: c.doc.Path}, questions...)
	if err != nil || slices.ContainsFunc(replies, func(reply checker.Reply) bool { return len(reply.Places) > 0 }) {
		return err
	}
	c.gaps = append(c.gaps, index.Gap{Cause: c.Servers.Gaps.NothingResolved})
	return nil
}

func (c *checked) addRelations(ctx context.Context) error {
	return inTurn(ctx, c.addImplementations, c.addLinkage)
}

// addImplementations asks which interfaces' methods each method implements.
func (c *checked) addImplementations(ctx context.Context) error {
	if !c.Servers.Answers.Implementations {
		return nil
	}
	var names []syntax.Mention
	var questions []checker.Question
	for i, facts := range c.doc.File.Symbols {
		if facts.Kind == index.KindMethod && !c.unit.SymbolAt(i).IsInInterface() {
			names = append(names, syntax.Mention{Offset: facts.Decls[0].Name, From: i})
			questions = append(questions, checker.Question{Kind: checker.Implemented, Offset: facts.Decls[0].Name})
		}
	}
	replies, err := c.put(ctx, checker.File{Path: c.doc.Path}, questions...)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		a, err := c.answerOf(ctx, reply, &names[i], maxHops)
		if err != nil {
			return err
		}
		for _, t := range a.targets {
			if t.IsInInterface() {
				c.use(&names[i], t.Ref(), index.Override|index.Unwritten)
			}
		}
	}
	return nil
}

// addLinkage records what each declaration requires or provides, by the compiler's key for it.
func (c *checked) addLinkage(ctx context.Context) error {
	var names []syntax.Mention
	var questions []checker.Question
	for i := range c.doc.File.Symbols {
		if !c.unit.SymbolAt(i).Is(syntax.Linked) {
			continue
		}
		facts := &c.doc.File.Symbols[i]
		for _, decl := range facts.Decls {
			names = append(names, syntax.Mention{Offset: decl.Name, From: i})
			questions = append(questions, checker.Question{Kind: checker.Linkage, Offset: decl.Name, Symbol: facts})
		}
	}
	replies, err := c.put(ctx, checker.File{Path: c.doc.Path}, questions...)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		if reply.Key != "" {
			c.use(&names[i], index.Linkage.Ref(reply.Key), reply.Role)
		}
	}
	return nil
}
