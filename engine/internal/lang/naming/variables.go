package naming

// This file reads which variables of the environment a file names, alike in every language.

import (
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

const (
	variableName = `([A-Z][A-Z0-9_]*[A-Z0-9])\b`

	// accessor matches from the word "env" on, up to the bracket of a call or an index.
	accessor = `(?i:env(?:iron|ironment)?(?:_?(?:var|variable|config|bool|int|str|string|secret|list))?)` +
		`(?:[A-Z_]\w*)?(?:(?:\.|::|->)\w+)?!?\s*`
)

var (
	// variable matches from the word "env" on: a call or an index that is given a name, a member, or a field's tag.
	variable = lazy.Regexp(`^(?:` + accessor + `[(\[:]\s*(?:\w+\s*[=:]\s*)?["'\x60]` + variableName +
		`["'\x60,]|env\??\.` + variableName + `)`)

	// indirect matches one that is given a name in place of a string. Its group is the last part of that.
	indirect = lazy.Regexp(`^` + accessor + `[(\[]\s*&?(?:[$\w]+(?:\.|::|->))*(\$?[A-Za-z_]\w*)\s*[,)\]]`)

	quotedName = lazy.Regexp(`^["'\x60]` + variableName + `["'\x60]$`)

	// assigned matches up to a value, from the name that is given it.
	assigned = lazy.Regexp(`(\$?\w+)(?:\s*:\s*[&\w]+| string)?\s*:?=\s*$`)

	// destructured matches up to the word "env", where members are taken from what that names.
	destructured = lazy.Regexp(`\{([^{}]*)\}\s*=\s*[\w.]*$`)
	takenName    = lazy.Regexp(`(?:^|,)\s*` + variableName)
)

// A local is a name in the code of one symbol.
type local struct {
	owner int
	name  string
}

// readConstants records the strings of the file's constants that could name a variable. It returns those of its locals.
func (r *Reader) readConstants() map[local][]string {
	const margin = 80
	locals := map[local][]string{}
	for _, piece := range r.File.Strings {
		match := quotedName().FindStringSubmatch(r.Text.Content[piece.Start:piece.End])
		if match == nil {
			continue
		}
		owner := r.OwnerAt(piece.Start)
		if kind := r.File.Symbols[owner].Kind; kind == index.KindValue || kind == index.KindField {
			r.Constants = append(r.Constants, Name{r.PlaceAt(piece.Start), match[1]})
		}
		if name := assigned().FindStringSubmatch(r.Text.Content[max(piece.Start-margin, 0):piece.Start]); name != nil {
			locals[local{owner, name[1]}] = append(locals[local{owner, name[1]}], match[1])
		}
	}
	return locals
}

// readVariables records the variables of the environment that the file reads or sets.
func (r *Reader) readVariables() {
	const margin = 400
	text := r.Text.Content
	add := func(start, end int) {
		if _, inComment := syntax.SpanAt(r.File.Comments, start); !inComment {
			r.AddKey(start, index.Variables.Ref(text[start:end]), index.Require)
		}
	}
	locals := r.readConstants()
	for _, word := range []string{"env", "Env", "ENV"} {
		for at := indexFrom(text, word, 0); at >= 0; at = indexFrom(text, word, at+len(word)) {
			rest := text[at:min(at+margin, len(text))]
			if match := variable().FindStringSubmatchIndex(rest); match != nil {
				add(at+max(match[2], match[4]), at+max(match[3], match[5]))
				continue
			}
			if match := indirect().FindStringSubmatchIndex(rest); match != nil {
				r.addIndirect(at+match[2], rest[match[2]:match[3]], locals)
				continue
			}
			if !strings.HasSuffix(text[:at], ".") || words.Of(rest[:min(len("env_"), len(rest))]) != "env" {
				continue
			}
			start := max(at-margin, 0)
			if list := destructured().FindStringSubmatchIndex(text[start:at]); list != nil {
				for _, name := range takenName().FindAllStringSubmatchIndex(text[start+list[2]:start+list[3]], -1) {
					add(start+list[2]+name[2], start+list[2]+name[3])
				}
			}
		}
	}
}

// addIndirect records that the variable which a name holds is read at an offset.
func (r *Reader) addIndirect(offset int, name string, locals map[local][]string) {
	if _, inComment := syntax.SpanAt(r.File.Comments, offset); inComment {
		return
	}
	for _, variable := range locals[local{r.OwnerAt(offset), name}] {
		r.AddKey(offset, index.Variables.Ref(variable), index.Require)
	}
	r.Lookups = append(r.Lookups, r.PlaceAt(offset))
}

var isVariable = lazy.Regexp(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$`)

// readSetting records a variable that is read through a library for settings.
func (r *Reader) readSetting(call *syntax.Expr) {
	name := call.Arg(0)
	if !isAmong(call.Callee(), r.Settings) || !isVariable().MatchString(TextOf(name)) {
		return
	}
	if call.Callee() != "get" || strings.Contains(strings.ToLower(call.Of.Of.Callee()), "config") {
		r.AddKey(r.offsetOf(name), index.Variables.Ref(name.Text), index.Require)
	}
}

// indexFrom returns the offset of a word in a text, from some offset on, or -1.
func indexFrom(text, word string, from int) int {
	if i := strings.Index(text[from:], word); i >= 0 {
		return from + i
	}
	return -1
}
