// Package prose spells the small pieces that answers are made of.
package prose

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ripple/engine/internal/base/lazy"
)

// Count returns a number with its noun: "1 caller", "2 callers".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Some lists up to n items, and counts the rest.
func Some(items []string, n int) string {
	shown := make([]string, min(len(items), n))
	for i := range shown {
		shown[i] = Printable(items[i])
	}
	if len(items) > n {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-n)
	}
	return strings.Join(shown, ", ")
}

// Printable escapes the control characters in a name or a line of code, so that it
// stays on its line and cannot steer a terminal. Tabs stay.
func Printable(text string) string {
	unsafe := func(r rune) bool { return unicode.IsControl(r) && r != '\t' }
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip cuts a text to about n bytes, and marks the cut.
func Clip(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n] + "…"
}

// Around returns a line of code without its indentation or, if it is longer than n
// bytes, the part near a column.
func Around(line string, col, n int) string {
	if start := col - n/2; len(line) > n && start > 0 && start < len(line) {
		line = "…" + strings.ToValidUTF8(line[start:], "")
	}
	return Clip(strings.TrimSpace(line), n)
}

// Size returns a number of bytes in the unit that suits it.
func Size(n int64) string {
	size := float64(n) / 1024
	units := "KMGT"
	for ; size >= 1024 && len(units) > 1; units = units[1:] {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", size, units[0])
}

// JSON encodes a value on one line, with code left as readable as JSON allows.
func JSON(value any) (string, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return b.String(), err
}

// Command spells some words as a command line for a POSIX shell.
func Command(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Backticks returns a run of at least some backticks that is longer than any in a text,
// and so can enclose it in Markdown.
func Backticks(text string, least int) string {
	run := 0
	for i := range len(text) {
		run++
		if text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// CodeSpan spells a text as inline code in Markdown.
func CodeSpan(text string) string {
	text = Printable(text)
	ticks := Backticks(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Mermaid spells a text as a label of a chart, with a numbered character for all that could be taken for markup.
func Mermaid(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,/()", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

// SomeClauses is like [Some], for clauses that may have commas of their own.
func SomeClauses(clauses []string, n int) string {
	text := Printable(strings.Join(clauses[:min(n, len(clauses))], "; "))
	if more := len(clauses) - n; more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}

// Age returns the time since a moment, roughly: "3 hours".
func Age(moment time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(moment); {
	case age >= 2*day:
		return Count(int(age/day), "day")
	case age >= 2*time.Hour:
		return Count(int(age/time.Hour), "hour")
	case age >= time.Minute:
		return Count(int(age/time.Minute), "minute")
	}
	return "under a minute"
}

const width, indent = 200, "    "

// FoldCommand is like [Fold] for a POSIX shell's command, which stays one. It breaks none of its words.
func FoldCommand(command string) string {
	const mark = " \\\n"
	var b strings.Builder
	column := 0
	for i, word := range shellWord().FindAllString(command, -1) {
		switch {
		case i == 0:
		case column+len(" ")+len(word)+len(mark) > width:
			b.WriteString(mark + indent)
			column = len(indent)
		default:
			b.WriteString(" ")
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}

var shellWord = lazy.Regexp(`(?s)(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ ])+`)

// Fold breaks a line of over 200 characters at its spaces, and indents the rest.
func Fold(line string) string {
	var b strings.Builder
	for room := width; len(line) > room; room = width - len(indent) {
		space := strings.LastIndexByte(line[:room+1], ' ')
		if space <= len(indent) {
			break
		}
		b.WriteString(line[:space] + "\n" + indent)
		line = line[space+1:]
	}
	return b.String() + line
}
