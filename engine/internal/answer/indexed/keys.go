package indexed

// This file says how much may be shown of a line that nobody asked to see.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/index"
)

// markup lists the extensions of the templates that make only pages. Others may make configuration.
var markup = []string{".cshtml", ".gohtml", ".haml", ".htm", ".html", ".jsp", ".pug", ".razor", ".slim", ".xhtml"}

// KeyOnly returns what may be shown of the line at which a name was found: the name, and the key
// that it is under. No shape tells a password from any other value, so all values are left out.
// It reports false for a line of code, which may be quoted, and for a file that cannot be shown.
func (v *View) KeyOnly(file string, line, col int) (string, bool) {
	if v.Snapshot.Credential(file) {
		return "", false
	}
	code, err := v.Code(file)
	if err != nil {
		return "", false // whoever quotes it fails in the same way
	}
	text := code.Plain.Line(line)
	at := min(max(col-1, 0), len(text))
	before := text[:at]
	name := wordAt(text[at:])
	after := text[at+len(name):]
	maySetSecret := redact.NamesSecret(name) && strings.ContainsAny(text, "\"'`")
	if v.isCode(file, line) && !maySetSecret {
		return "", false
	}
	key, _ := redact.Mask(withoutValues(before, name, after))
	return key, true
}

// declaresAt reports whether a line of an indexed file is within a declaration.
func (v *View) declaresAt(file string, line int) bool {
	id, ok := v.Graph.Lookup(index.Ref{Path: file})
	return ok && slices.ContainsFunc(v.Graph.Facts(id).Symbols[1:], func(s index.Symbol) bool {
		return s.Decls[0].StartLine <= line && line <= s.Decls[0].EndLine
	})
}

func (v *View) isCode(file string, line int) bool {
	_, isIndexed := v.Graph.Lookup(index.Ref{Path: file})
	isPage := slices.Contains(markup, path.Ext(file)) || slices.Contains(markup, path.Ext(lang.Stem(file)))
	mayHoldData := v.Snapshot.Languages.IsSchema(file) && !v.declaresAt(file, line)
	return isIndexed && !mayHoldData || isPage || v.Snapshot.Languages.IsSource(file)
}

// wordAt returns the word with which a text starts, if it does with one.
func wordAt(text string) string {
	for offset, word := range words.All(text) {
		if offset == 0 {
			return word
		}
		break
	}
	return ""
}

// leadingKey matches the start of a line of YAML, JSON, TOML, properties or a script, up to its value.
// An equals sign with no value after it may be the end of some base64.
var leadingKey = lazy.Regexp(`^\s*(?:- +|export +|ENV +|ARG +)?["']?([A-Za-z_][\w.-]*)["']?` +
	`(?:(:)(?:\s|$|")|=[^\s=]|\s+=)`)

// withoutValues spells a line as its key and a name in it, with "…" for all else.
func withoutValues(before, name, after string) string {
	line := before + name + after
	match := leadingKey().FindStringSubmatchIndex(line)
	if match == nil {
		return elided(before) + name + elided(after)
	}
	key, sign := line[match[2]:match[3]], "="
	if match[4] >= 0 {
		sign = ": "
	}
	if isInKey := len(before) < match[3]; isInKey || redact.NamesSecret(key) && !redact.NamesSecret(name) {
		return key + sign + "…" // the name is in the key, or is itself a part of the secret
	}
	return key + sign + "…" + name + "…"
}

func elided(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return "…"
}
