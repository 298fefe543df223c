package urlpath

// This file turns a path that has optional parts, or is a regular expression, into the plain paths that it stands for.

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// maxPaths bounds those that one stands for.
const maxPaths = 16

// Optional returns a path with and without each of its parts in some brackets, the longest first.
func Optional(path string, open, shut byte) []string {
	start, depth := -1, 0
	for i := range len(path) {
		switch {
		case path[i] == open && depth == 0:
			start, depth = i, 1
		case path[i] == open:
			depth++
		case path[i] == shut && depth == 1:
			inner := append(Optional(path[start+1:i], open, shut), "")
			paths := product([]string{path[:start]}, product(inner, Optional(path[i+1:], open, shut)))
			return paths[:min(len(paths), maxPaths)]
		case path[i] == shut && depth > 0:
			depth--
		}
	}
	return []string{path}
}

func product(starts, ends []string) (all []string) {
	for _, start := range starts {
		for _, end := range ends {
			if !slices.Contains(all, start+end) && len(all) <= maxPaths {
				all = append(all, start+end)
			}
		}
	}
	return all
}

var lookaround = lazy.Regexp(`\(\?<?[=!](?:[^()]|\([^()]*\))*\)`)

// Expand returns the paths that a regular expression stands for, which starts with a caret or names a
// group. Any other path stands for itself. If it is no prefix, one with no dollar takes all that follows.
func Expand(path string, isPrefix bool) []string {
	if !strings.HasPrefix(path, "^") && !strings.Contains(path, "(?P<") {
		return []string{path}
	}
	expression := strings.NewReplacer(`\Z`, "$", Hole, Unknown).Replace(lookaround().ReplaceAllString(path, ""))
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return []string{Hole}
	}
	paths := pathsOf(parsed)
	if len(paths) > maxPaths {
		return []string{Hole}
	}
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, Unknown, Hole)
		if !isPrefix && !strings.Contains(expression, "$") && (path == "" || strings.HasSuffix(path, "/")) {
			paths[i] += "{...}"
		}
	}
	return paths
}

func pathsOf(e *syntax.Regexp) (paths []string) {
	const maxLetters = 4 // of a class that is a choice among words, as "v[12]" is
	switch {
	case e.Op == syntax.OpLiteral && e.Flags&syntax.FoldCase != 0:
		return []string{strings.ToLower(string(e.Rune))}
	case e.Op == syntax.OpLiteral:
		return []string{string(e.Rune)}
	case e.Op == syntax.OpEmptyMatch, syntax.OpBeginLine <= e.Op && e.Op <= syntax.OpNoWordBoundary:
		return []string{""}
	case e.Op == syntax.OpConcat:
		paths = []string{""}
		for _, part := range e.Sub {
			paths = product(paths, pathsOf(part))
		}
	case e.Op == syntax.OpQuest && e.Sub[0].String() == "/": // final slashes need not agree
		return []string{"/"}
	case e.Op == syntax.OpQuest:
		return append(pathsOf(e.Sub[0]), "")
	case e.Op == syntax.OpAlternate:
		for _, part := range e.Sub {
			paths = append(paths, pathsOf(part)...)
		}
	case e.Op == syntax.OpAnyCharNotNL: // most often a dot that was not escaped
		return []string{"."}
	case e.Op == syntax.OpCharClass && len(e.Rune) == 2 && e.Rune[1]-e.Rune[0] < maxLetters:
		for r := e.Rune[0]; r <= e.Rune[1]; r++ {
			paths = append(paths, string(r))
		}
	case e.Op == syntax.OpCapture && e.Name == "" && (len(e.Sub[0].CapNames()) > 1 || hasSlash(e.Sub[0])):
		return pathsOf(e.Sub[0])
	case e.Op == syntax.OpCapture:
		return []string{"{" + cmp.Or(e.Name, "arg") + ":" + e.Sub[0].String() + "}"}
	default:
		return []string{"{arg:" + e.String() + "}"}
	}
	return paths
}

func hasSlash(e *syntax.Regexp) bool {
	return e.Op == syntax.OpLiteral && slices.Contains(e.Rune, '/') || slices.ContainsFunc(e.Sub, hasSlash)
}

// converters holds the rules that frameworks know by name.
var converters = map[string]string{
	"uuid": `[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}`, "slug": `[-\w]+`, "alpha": `[a-zA-Z]+`,
	"bool": `(?i)true|false`, "float": `-?[0-9.]+`,
}

var isNamed = lazy.Regexp(`^\w*(?:$|[:(=])`)

// ruleOf returns the test that a parameter's constraint stands for, or nil if that is not understood.
func ruleOf(constraint string) func(string) bool {
	expression, isKnown := converters[strings.Replace(constraint, "guid", "uuid", 1)]
	if !isKnown && !strings.HasPrefix(constraint, "(") && isNamed().MatchString(constraint) {
		return nil
	}
	rule, err := regexp.Compile("^(?:" + cmp.Or(expression, constraint) + ")$")
	if err != nil {
		return nil
	}
	return rule.MatchString
}

var token = lazy.Regexp(`\{(\w+)(?::exists)?(?:=(\w+))?\}`)

// Fill returns a path with a value in the place of a word in square brackets. The word may also be a
// parameter. If the value is its default, and all that follows is optional, the path may then end before it.
func Fill(path, word, value string) []string {
	path = strings.ReplaceAll(path, word, value)
	for _, at := range token().FindAllStringSubmatchIndex(path, -1) {
		if "["+path[at[2]:at[3]]+"]" != word {
			continue
		}
		before, after := path[:at[0]], path[at[1]:]
		if at[4] >= 0 && strings.EqualFold(path[at[4]:at[5]], value) && Parse(after).required(0) == 0 {
			return []string{before + value + after, strings.TrimSuffix(before, "/")}
		}
		return []string{before + value + after}
	}
	return []string{path}
}

// Limited is the rule of a parameter that has one which is not understood.
const Limited = "limited"

// Rule returns the rule that a regular expression makes for a [Parameter].
func Rule(expression string) string {
	wrapped := "(?:" + expression + ")"
	switch {
	case expression == `\d+` || expression == "[0-9]+":
		return expression
	case placeholder().FindString("{"+wrapped+"}") != "{"+wrapped+"}" || strings.Contains(expression, "(?P<"):
		return Limited
	}
	return wrapped
}

// Parameter spells one with its rule, which may be empty.
func Parameter(name, rule string) string { return "{" + strings.TrimSuffix(name+":"+rule, ":") + "}" }
