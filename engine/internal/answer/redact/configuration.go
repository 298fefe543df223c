package redact

// This file finds the values that configuration gives to keys such as DB_PASSWORD. It knows no
// format, only the ways in which a value may follow its key, so a broken file is masked too.

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/base/lazy"
)

var (
	// The extensions of prose, pages, styles and schemas, where "password" is followed by no password.
	notConfiguration = strings.Fields(`.adoc .md .mdx .rst .htm .html .css .less .sass .scss
		.gql .graphql .graphqls .prisma .proto .thrift`)

	translations = lazy.Regexp(`(?:^|/)(?:i18n|intl|l10n|lang|_?locales?|translations)/|(?:^|/)messages[\w-]*\.properties$`)
)

// mayConfigure reports whether a file that is not source may hold settings. An unknown kind may.
func mayConfigure(name string) bool {
	name = strings.ToLower(name)
	return !slices.Contains(notConfiguration, path.Ext(name)) && !translations().MatchString(name)
}

var (
	secretHints = []string{"pass", "pw", "secret", "token", "credential", "key"}
	hump        = lazy.Regexp(`([a-z\d])([A-Z])`)

	secretKey = lazy.Regexp(`(?:passw(?:or)?d|passphrase|secret|token|credentials?)\d*(?:_|$)|` +
		`(?:^|_|require|store|key)(?:pass|pwd)\d*$|_pw$|` +
		`(?:access|api|app|auth|encryption|license|master|private|secret|signing)_?key\d*(?:_|$)`)

	// aboutSecret matches the end of a key that only says where a secret is, or what it is like.
	aboutSecret = lazy.Regexp(`_(?:age|algorithm|arn|dir|enabled|encoder|endpoint|env|expir[a-z]+(?:_in)?|field|file|` +
		`header|length|lifetime|limit|name|path|policy|provider|ref|ttl|timeout|type|ur[il]|` +
		`seconds|minutes|hours|days)$`)

	// upstream matches the directives with which nginx passes a request on.
	upstream = lazy.Regexp(`^(?:proxy|fastcgi|uwsgi|scgi|grpc)_pass$`)
)

// holdsSecret reports whether the value of a key is a secret.
func holdsSecret(key string) bool {
	lower := strings.ToLower(key)
	if !slices.ContainsFunc(secretHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return false
	}
	words := strings.ToLower(hump().ReplaceAllString(key, "${1}_$2"))
	words = strings.ReplaceAll(strings.ReplaceAll(words, ".", "_"), "-", "_")
	return secretKey().MatchString(words) && !aboutSecret().MatchString(words) && !upstream().MatchString(key)
}

// A form is a way to give a key its value. One pattern is for the key's line up to the key, and
// the other for the text after it. The group of that which matches is the value.
type form struct{ before, after func() *regexp.Regexp }

const (
	sign       = `(?:\\?["']\]?)?[ \t]*(?::=|\?=|=>|=|:)[ \t]*`
	inQuotes   = `"((?:[^"\\\r\n]|\\.)*)"|'((?:[^'\r\n]|'')*)'|\\"([^"\r\n]*)\\"`
	oneWord    = `(\$?\{\{.*?\}\}|[^\s"'=\\][^\s"']*?)(?:[,;]?\s|[,;]?\\?["']|[}\]]+,?(?:\s|$)|$)`
	restOfLine = `(\S.*?)(?:[ \t]+#.*|[ \t]+\\|,)?[ \t]*(?:\r?\n|$)`
	anyValue   = `(?:` + inQuotes + `|` + oneWord + `)`
	lineValue  = `(?:` + inQuotes + `|` + restOfLine + `)`
	yamlMarks  = `(?:(?:&[\w-]+|!!\w+) +)*` // an anchor or a type
)

var (
	anywhere  = lazy.Regexp(``)
	lineStart = lazy.Regexp(`^[\s#;]*(?:- +)?["']?$`)
)

// The first form that fits is taken.
var forms = []form{
	// ${DB_PASSWORD:-x}
	{lazy.Regexp(`\$\{$`), lazy.Regexp(`^(?::?[-=]|:)([^?+}\r\n][^}\r\n]*)\}|^()`)},
	// - "DB_PASSWORD=x y"
	{lazy.Regexp(`(?:^|[-[,])\s*"$`), lazy.Regexp(`^=((?:[^"\\\r\n]|\\.)+)"`)},
	{lazy.Regexp(`(?:^|[-[,])\s*'$`), lazy.Regexp(`^=([^'\r\n]+)'`)},
	// password: x y
	{lineStart, lazy.Regexp(`^` + sign + yamlMarks + lineValue)},
	// run: PASSWORD=x make
	{anywhere, lazy.Regexp(`^` + sign + anyValue)},
	// <password>x</password>, and <entry key="password">x</entry>
	{lazy.Regexp(`<(?:[^<>/][^<>]*["':])?$`), lazy.Regexp(`^["']?>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<\r\n]*[^<\s])\s*</)`)},
	// <key>Password</key> <string>x</string>
	{lazy.Regexp(`<(?:key|name)>$`), lazy.Regexp(`^</\w+>\s*<(?:string|value)>([^<\r\n]*)`)},
	// name: DB_PASSWORD, and then value: x
	{lazy.Regexp(`(?i)(?:name|key)` + sign + `["']?$`), lazy.Regexp(`^["']?,?\s*\n\s*"?(?i:\w*value)` + sign + lineValue)},
	{lazy.Regexp(`(?i)(?:name|key)` + sign + `["']?$`), lazy.Regexp(`^["']?,?\s*"?(?i:\w*value)` + sign + anyValue)},
	// variable "password" { default = "x" }
	{lazy.Regexp(`^variable "$`), lazy.Regexp(`^"\s*\{[^{}]*?\bdefault` + sign + anyValue)},
	// ENV PASSWORD x
	{lazy.Regexp(`^\s*(?:ENV|[sS]et[eE]nv) +$`), lazy.Regexp(`^[ \t]+` + lineValue)},
	// db.password x
	{lazy.Regexp(`^\s*$`), lazy.Regexp(`^[ \t]+([^\s"']\S*)[ \t]*(?:\r?\n|$)`)},
	// --password x
	{lazy.Regexp(`(?:^|\s)--$`), lazy.Regexp(`^ +(?:` + inQuotes + `|([^\s"'|&<>\\-][^\s"']*))`)},
	// PASSWORD 'x'
	{lazy.Regexp(`(?:^|\s)$`), lazy.Regexp(`^ +(?:"([^\s"]+)"|'([^\s']+)')`)},
}

// findInConfiguration returns the literal values of the keys that name secrets.
func findInConfiguration(text string) []secret {
	var found []secret
	for at := 0; at < len(text); {
		if !word.has(text[at]) {
			at++
			continue
		}
		end := at + dotted.span(text[at:])
		if holdsSecret(text[at:end]) {
			found = append(found, valueOf(text, at, end)...)
		}
		at = end
	}
	return found
}

// valueOf returns the lines of the value of the key text[start:end], if it has a literal one.
func valueOf(text string, start, end int) []secret {
	const nearby = 200
	before := text[max(start-nearby, 0):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after := text[end:min(end+reach, len(text))]
	if lines, ok := linesBelow(text, before, end); ok {
		return lines
	}
	for _, f := range forms {
		if !f.before().MatchString(before) {
			continue
		}
		if match := f.after().FindStringSubmatchIndex(after); match != nil {
			from, to := firstGroup(match)
			return literalIn(text, end+from, end+to)
		}
	}
	return nil
}

// firstGroup returns the span of the first group that took part in a match.
func firstGroup(match []int) (start, end int) {
	i := 2
	for match[i] < 0 {
		i += 2
	}
	return match[i], match[i+1]
}

var (
	fallback = lazy.Regexp(`^\$\{[\w.]+(?::?[-=]|:)([^?+}][^}]*)\}$`)

	// noLiteral matches switches, versions, the start of a table, and what takes a value from elsewhere.
	noLiteral = lazy.Regexp(`^(?:(?i:true|false|yes|no|on|off|null|none|nil|read|write)|~|[~^>=]*\d+\.\d+\.\d+|` +
		`[~^]\d+[.\d]*|[{[(]|\[\]|\{ .*|\{".*|#|# .*|[|>][+-]?|![A-Z]\w+ .*|[\w.]+\(.*\)|%env\(.*|` +
		`(?:var|local|data|module|each|env|secrets|random_password)\.[\w.]+)$`)
)

// literalIn returns the part of the value text[start:end] that is a secret, if any is.
func literalIn(text string, start, end int) []secret {
	if match := fallback().FindStringSubmatchIndex(text[start:end]); match != nil {
		start, end = start+match[2], start+match[3]
	}
	if value := text[start:end]; isPlaceholder(value) || noLiteral().MatchString(value) {
		return nil
	}
	return []secret{{start, end, "secret"}}
}

var (
	opensBlock  = lazy.Regexp(`^["']?:[ \t]+(?:!\w+ +)?[|>][+\d-]*[ \t]*(?:#.*)?\r?\n`)
	opensScalar = lazy.Regexp(`^["']?:[ \t]*\r?\n[ \t]+[^\s#:{[-](?:[^:\n]|:\S)*(?:\n|$)`)
	opensFence  = lazy.Regexp(`^` + sign + `(?:<<-?(\w+)|("""|'''))[ \t]*\r?\n`)
)

// linesBelow returns the lines of a value, if that starts below its key, which ends at text[end].
func linesBelow(text, before string, end int) (found []secret, ok bool) {
	after := text[end:min(end+reach, len(text))]
	var isPast func(line string) bool
	if match := opensFence().FindStringSubmatch(after); match != nil {
		isPast = func(line string) bool { return strings.TrimSpace(line) == match[1]+match[2] }
	} else if opensBlock().MatchString(after) || opensScalar().MatchString(after) {
		isPast = func(line string) bool { return indentOf(line) <= len(strings.TrimRight(before, `"'`)) }
	}
	if isPast == nil || !lineStart().MatchString(before) {
		return nil, false
	}
	at := end + strings.IndexByte(after, '\n') + 1
	for line := range strings.Lines(text[at:]) {
		value := strings.TrimSpace(line)
		if value != "" && isPast(line) {
			break
		}
		if start := at + indentOf(line); !isPlaceholder(value) && !isArmourLine(value) {
			found = append(found, secret{start, start + len(value), "secret"})
		}
		at += len(line)
	}
	return found, true
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace)) }

func isArmourLine(line string) bool { return strings.HasPrefix(line, "-----") }
