package typescript

// This file splits a package's script into commands, as a shell would.

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	shell "mvdan.cc/sh/v3/syntax"

	"ripple/engine/internal/base/prose"
)

// A word is one of a shell's, as it is written and as it is passed on.
type word struct {
	raw, text string
	computed  bool // it is not known until the script runs, and its text is as it is written
}

func plainWord(text string) word { return word{raw: prose.Command(text), text: text} }

// splitScript returns the words of each command of a script, with the variables that it is given
// first. It reports whether they run one after another, with no condition, loop or scope around them.
func splitScript(script string) (commands [][]word, isFlat bool) {
	file, err := shell.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	isFlat = true
	shell.Walk(file, func(node shell.Node) bool {
		switch node := node.(type) {
		case *shell.CallExpr:
			commands = append(commands, wordsOf(script, node))
			return false
		case *shell.Redirect:
			return false
		case *shell.BinaryCmd:
		case shell.Command:
			isFlat = false
		}
		return true
	})
	return commands, isFlat
}

func wordsOf(script string, call *shell.CallExpr) (words []word) {
	written := func(node shell.Node) word {
		raw := script[node.Pos().Offset():node.End().Offset()]
		return word{raw: raw, text: raw}
	}
	for _, variable := range call.Assigns {
		words = append(words, written(variable))
	}
	for _, argument := range call.Args {
		w := written(argument)
		if text, ok := literalOf(argument); ok {
			w.text = text
		} else {
			w.computed = true
		}
		words = append(words, w)
	}
	return words
}

// literalOf returns a word without its quotes, unless it has a variable or a command in it.
func literalOf(w *shell.Word) (text string, ok bool) {
	ok = true
	shell.Walk(w, func(node shell.Node) bool {
		switch node.(type) {
		case *shell.ParamExp, *shell.CmdSubst, *shell.ArithmExp, *shell.ProcSubst:
			ok = false
		}
		return ok
	})
	if !ok {
		return "", false
	}
	// With no way to read folders, a glob stays as it is. Braces must too.
	if fields, err := expand.Fields(new(expand.Config), w); err == nil && len(fields) == 1 {
		return fields[0], true
	}
	text, err := expand.Literal(new(expand.Config), w)
	return text, err == nil
}
