package redact

// What is here goes by context rather than shape, and would spoil ordinary code. It
// is for the text that is not the project's own source.

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ripple/engine/internal/base/lazy"
)

// MaskURLs is like [Mask], and also masks the passwords in the URLs of the web.
func MaskURLs(text string) (masked string, lines []int) { return maskWith(text, findURLs) }

// MaskOutput is like [MaskURLs], for a command or what it printed. It also masks the
// values of password=, --token, Authorization: and the like.
func MaskOutput(text string) (masked string, lines []int) {
	return maskWith(text, func(text string) []secret { return append(findURLs(text), findSettings(text)...) })
}

// MaskFile masks all of a file, as suits its kind. The password of a web URL is left only in source
// that git tracks, where it is an example or a test's. That is asked only if it matters.
func MaskFile(name, text string, isSource bool, isTracked func() bool) (masked string, lines []int) {
	return maskWith(text, func(text string) []secret {
		if strings.HasSuffix(name, ".ipynb") {
			return append(findURLs(text), findInNotebook(text)...)
		}
		found := findURLs(text)
		switch {
		case !isSource && mayConfigure(name):
			return append(found, findInConfiguration(text)...)
		case isSource && len(found) > 0 && isTracked():
			return nil
		}
		return found
	})
}

func maskWith(text string, find func(string) []secret) (masked string, lines []int) {
	text, lines = Mask(text)
	secrets := find(text)
	if len(secrets) == 0 {
		return text, lines
	}
	text, more := replace(text, secrets)
	return text, slices.Compact(slices.Sorted(slices.Values(append(lines, more...))))
}

// NamesSecret reports whether a name, such as API_TOKEN, suggests that its value is a secret.
func NamesSecret(name string) bool { return secretName().MatchString(name) }

var secretName = lazy.Regexp(`(?i:passw|passphrase|secret|credential|(?:api|access|private)[_-]?key|` +
	`[_.-](?:pass|pwd|token)\b)|TOKEN|_KEY|[a-z]Token\b`)

// A setting is a way to give a secret. The last group of its pattern is the value.
type setting struct {
	hints   []string // one of which is in every line that matches, in lower case
	pattern *regexp.Regexp
}

var settings = sync.OnceValue(func() []setting {
	const (
		password = `(?:password|passwd|passphrase|secret|(?:api|access|secret|private)[_-]?key)`
		name     = `(?:` + password + `|token|credentials?|[_-]pass|[_-]pwd)`
		quoted   = `"[^"]*"|'[^']*'`
		header   = `(?:="[^"\s,][^"\r]*"|[^"'\r])` // a quote ends a header, unless it opens a parameter's value
		value    = `(` + quoted + `|[^\s"'&;=][^\s"'&;]*)`
	)
	names := []string{"pass", "pwd", "secret", "key", "token", "credential"}
	return []setting{
		{names, regexp.MustCompile(`(?i)` + name + `=` + value)},
		{names, regexp.MustCompile(`(?i)(?:^|\s)--[\w-]*` + name + ` +(` + quoted + `|[^\s"'-]\S*)`)},
		{names, regexp.MustCompile(`(?i)` + name + `["']? *[:=] *(` + quoted + `)`)},
		{names, regexp.MustCompile(`(?i)` + name + `=["']([^"'\r]+)\r?$`)}, // the quote is not closed on its line
		{names, regexp.MustCompile(`^\s*[A-Z_]*(?:PASSWORD|PASSPHRASE): +([^\s"'(\[].*\S)`)},
		// Unquoted, this is told from code and prose by being all that is left of the line.
		{names, regexp.MustCompile(`(?i)(?:` + password + `|[_-]token|^\s*token)(?: *:| +=) +([^\s"'(\[]+)\s*$`)},
		{[]string{"authorization"}, regexp.MustCompile(`(?i)authorization["']? *[:=] *\[?["']?(?:(?:bearer|basic|token|digest|negotiate) +)?([^"'\r\s]` + header + `*)`)},
		{[]string{"cookie:", "x-"}, regexp.MustCompile(`(?i)(?:cookie|x-[\w-]*(?:key|token)): +(` + header + `+)`)},
		{[]string{"bearer "}, regexp.MustCompile(`(?i)\bbearer +([\w.~+/=-]{16,})`)},
		{[]string{"curl "}, regexp.MustCompile(`\bcurl .*?(?:-u|--user)[ =]?["']?[^\s:]*:([^\s"']+)`)},
		{[]string{"mysql", "sshpass"}, regexp.MustCompile(`\b(?:mysql\w* (?:.* )?-p|sshpass -p ?)` + value)},
		{[]string{" login "}, regexp.MustCompile(` login (?:.* )?-p +` + value)},
	}
})

func findSettings(text string) []secret {
	var found []secret
	offset := 0
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		for _, s := range settings() {
			if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
				continue
			}
			for _, match := range s.pattern.FindAllStringSubmatchIndex(strings.TrimSuffix(line, "\n"), -1) {
				start, end := match[len(match)-2], match[len(match)-1]
				if line[start] == '"' || line[start] == '\'' {
					start, end = start+1, end-1
				}
				if !isPlaceholder(line[start:end]) && !strings.HasSuffix(line[:match[0]], marker) {
					found = append(found, secret{offset + start, offset + end, "secret"})
				}
			}
		}
		offset += len(line)
	}
	return found
}
