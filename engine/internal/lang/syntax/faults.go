package syntax

// This file tells what a grammar could not read, and what that may cost.

import (
	"slices"
	"strings"

	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

// faults returns the outermost nodes that the grammar could not place, and those that it missed.
func faults(t *tree.Tree) (found []tree.Node) {
	t.Root().Walk(func(n tree.Node) bool {
		isFault := n.Is(tree.Error) || n.Has("misread") || n.Start() == n.End() && n.Parent().Exists() && !n.Is("block")
		if isFault {
			found = append(found, n)
		}
		return !isFault
	})
	return found
}

// isWide reports whether a fault may hold more than a part of one statement.
func isWide(fault tree.Node) bool {
	return strings.Contains(fault.Text(), "\n") || fault.Has("misread")
}

// NoteFaults adds a gap if the tree's faults may have cost anything. A fault is no proof of
// a syntax error, as grammars lag behind their languages, and it loses no mention.
func (r *Reader) NoteFaults() {
	found := faults(r.Tree)
	for _, n := range found {
		r.Faults = append(r.Faults, n.Span())
	}
	switch {
	case len(found)+len(r.hidden) == 0:
	case !isBalanced(r.Text.Content, r.parsed) || slices.ContainsFunc(found, opensString):
		r.File.Gaps = append(r.File.Gaps, index.Gap{Cause: SyntaxErrors})
	case slices.ContainsFunc(found, func(n tree.Node) bool { return isWide(n) && !r.InBody(n.Start()) }),
		slices.ContainsFunc(r.hidden, func(s Span) bool { return !r.InBody(s.Start) }):
		const cause = "some declarations could not be parsed, and their uses may be missing"
		r.File.Gaps = append(r.File.Gaps, index.Gap{Cause: cause})
	}
}

// SyntaxErrors is the gap of a file in which something is left open.
const SyntaxErrors = "syntax errors may hide some uses"

func isBalanced(text string, tokens []lexer.Token) bool {
	depth := 0
	for _, t := range tokens {
		depth += t.Nesting(text)
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}

// opensString reports whether a fault holds the start of a string or comment of many lines.
func opensString(fault tree.Node) bool {
	for part := range fault.Parts() {
		isTriple := strings.HasSuffix(part.Text(), `"""`) || strings.HasSuffix(part.Text(), "'''")
		if part.IsLeaf() && (part.Says("`") || isTriple) {
			return true
		}
	}
	return false
}
