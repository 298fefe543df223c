package c

// A macro can make a string of an argument, with "#". The string has a space wherever the
// argument has any, so there a space is no layout.

import "ripple/engine/internal/lang/syntax"

// quoting tells which macros may make strings of their arguments.
type quoting struct {
	bodies map[string][]run // of the file's own macros
	known  map[string]bool
}

// countQuotedSpaces adds a word for each space in the arguments of such a macro.
func (r reader) countQuotedSpaces(code run) {
	q := quoting{bodies: map[string][]run{}, known: map[string]bool{}}
	runs := []run{code}
	for _, directive := range r.directives {
		if directive.is(1, "define") {
			name := directive.word(2)
			body := run{directive.text, directive.tokens[directive.macroBody():]}
			q.bodies[name] = append(q.bodies[name], body)
			runs = append(runs, body)
		}
	}
	var words []syntax.Word
	for _, each := range runs {
		words = append(words, q.spacesIn(each)...)
	}
	r.Insert(words)
}

// mayQuote takes a name in capitals that the file does not define for a macro that does quote.
func (q quoting) mayQuote(name string) bool {
	if q.bodies[name] == nil {
		return looksLikeMacro(name)
	}
	if quotes, ok := q.known[name]; ok {
		return quotes
	}
	q.known[name] = false // a macro is not expanded inside itself
	for _, body := range q.bodies[name] {
		for i := range body.tokens {
			isOperator := body.is(i, "#") && !body.is(i-1, "#") && !body.is(i+1, "#")
			isCalled := body.is(i+1, "(") || len(body.tokens) == 1
			if isOperator || isCalled && q.mayQuote(body.word(i)) {
				q.known[name] = true
			}
		}
	}
	return q.known[name]
}

func (q quoting) spacesIn(r run) (words []syntax.Word) {
	for i := 0; i < len(r.tokens); i++ {
		if !r.is(i+1, "(") || !q.mayQuote(r.word(i)) {
			continue
		}
		end := r.after(i + 1)
		arguments := run{r.text, r.tokens[i+2 : max(i+2, end-1)]}
		words = append(words, arguments.spaces(q.quotesCommas(r.word(i)))...)
		i = end - 1
	}
	return words
}

// quotesCommas reports whether a macro of the file makes one string of several arguments.
func (q quoting) quotesCommas(name string) bool {
	for _, body := range q.bodies[name] {
		for i := range body.tokens {
			if body.is(i, "#") && !body.is(i-1, "#") && body.is(i+1, "__VA_ARGS__") {
				return true
			}
		}
	}
	return false
}

// spaces returns a word for each inside a list of arguments, and if asked for those between them.
func (r run) spaces(between bool) (words []syntax.Word) {
	depth := 0
	for i := 1; i < len(r.tokens); i++ {
		last := r.tokens[i-1]
		depth += last.Nesting(r.text)
		isBetween := depth == 0 && (r.is(i-1, ",") || r.is(i, ","))
		if last.End < r.tokens[i].Start && (between || !isBetween) {
			words = append(words, syntax.NewWord(" ", last.End, 0))
		}
	}
	return words
}
