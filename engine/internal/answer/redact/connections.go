package redact

// This file finds the passwords in URLs and in the connection strings of databases. The text may
// be code, or JSON that holds some, so no span ends inside an escape.

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
)

// reach bounds the search on either side of a sign, in a text that is all signs.
const reach = 4096

// findConnections returns the passwords of every connection string.
func findConnections(text string) []secret {
	isService := func(scheme string) bool { return !slices.Contains(webSchemes, scheme) }
	return slices.Concat(findInURLs(text, isService), findBeforeHosts(text), findProperties(text))
}

// findURLs returns the passwords of URLs, whatever their scheme.
func findURLs(text string) []secret {
	return findInURLs(text, func(string) bool { return true })
}

// webSchemes are those whose URLs code spells out as examples, and to test their parsing.
var webSchemes = []string{"http", "https", "ws", "wss", "ftp", "socks4", "socks5", "socks5h", "scheme", ""}

// places yields each offset at which a text has a sign.
func places(text string, sign byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			i := strings.IndexByte(text[at:], sign)
			at += i
			if i < 0 || !yield(at) {
				return
			}
		}
	}
}

// slashes matches those after a scheme, also as JSON may escape them.
var slashes = lazy.Regexp(`^(?:\\*/|\\+u002[fF]){2}`)

// findInURLs returns the passwords of "scheme://user:password@host", and of "?password=" after that.
func findInURLs(text string, wanted func(scheme string) bool) []secret {
	var found []secret
	for colon := range places(text, ':') {
		rest := text[colon+1 : min(colon+reach, len(text))]
		if rest == "" || rest[0] != '/' && rest[0] != '\\' {
			continue
		}
		separator := slashes().FindString(rest)
		scheme := strings.ToLower(text[len(strings.TrimRightFunc(text[:colon], isAlphanumeric)):colon])
		if isEscaped := separator != "//"; separator == "" || !isEscaped && !wanted(scheme) {
			continue
		}
		at := colon + 1 + len(separator)
		url := cutAtEnd(rest[len(separator):])
		if start, end, ok := passwordOf(url); ok {
			found = append(found, secret{at + start, at + end, "password"})
		}
		if !strings.Contains(url, "=") {
			continue
		}
		matches := parameter().FindAllStringSubmatchIndex(url, -1)
		for _, match := range append(matches, encodedProperty().FindAllStringSubmatchIndex(url, -1)...) {
			if start, end := match[2], match[3]; !isPlaceholder(url[start:end]) {
				found = append(found, secret{at + start, at + end, "password"})
			}
		}
	}
	return found
}

var parameter = lazy.Regexp(`(?i)(?:[?&;:,(]|\\u0026)\w*(?:password|passwd|pwd)=([^&;]+)`)

// encodedProperty matches a password in a list of properties that is itself a parameter's value.
var encodedProperty = lazy.Regexp(`(?i)(?:=|%3B)(?:password|pwd)%3D([^&]+?)(?:%3B|&|$)`)

func isAlphanumeric(r rune) bool { return r < 0x80 && alphanumeric.has(byte(r)) }

// cutAtEnd returns the URL with which a text starts.
func cutAtEnd(text string) string {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.IndexByte(" \t\r\n\"'`<>", text[i]) >= 0:
			return text[:i]
		case text[i] != '\\':
		case i+1 == len(text) || strings.IndexByte(" \t\r\n\"'nrt", text[i+1]) >= 0:
			return text[:i]
		default:
			i++
		}
	}
	return text
}

// passwordOf returns the place of the password in what follows a scheme's slashes.
func passwordOf(url string) (start, end int, ok bool) {
	// A password may hold a slash, unless what is before that reads as a host and port.
	if end := strings.IndexAny(url, `/?#;\`); end >= 0 {
		_, port, _ := strings.Cut(url[:end], ":")
		if strings.Trim(port, "0123456789") == "" || strings.ContainsAny(url[:end], "@[${%") {
			url = url[:end]
		}
	}
	colon := strings.IndexByte(strings.ReplaceAll(url, marker, strings.Repeat("-", len(marker))), ':')
	host := strings.LastIndexByte(url, '@')
	return colon + 1, host, 0 <= colon && colon+1 < host && !isPlaceholder(url[colon+1:host])
}

var (
	// mysqlHost matches what follows the password in "user:password@tcp(host)/name" and "user:password@/name".
	mysqlHost  = lazy.Regexp(`^@(?:(?:tcp[46]?|unix|cloudsql[\w-]*)\(|\([\w.:-]+\)\\?/|\\?/\w)`)
	mysqlUser  = lazy.Regexp(`^(?:.*://)?[^:]*[\w%}]:`)
	oracleUser = lazy.Regexp(`jdbc:oracle:\w+:\w+\\?/`)

	// plainHost and plainUser match the two sides of the password in "user:password@host/name".
	plainHost = lazy.Regexp(`^@[A-Za-z][\w.-]*(?:(?::\d+)?(?:\\?/\w|\?\w+=)|\.snowflakecomputing\.)`)
	plainUser = lazy.Regexp(`^(?:[\w.<-]*[=(>])?([\w.@%${}-]+):`)
	version   = lazy.Regexp(`^@v\d+[./]`)
)

// opaqueSchemes are those whose addresses and packages are spelled like a user and a password.
var opaqueSchemes = strings.Fields("acct file gh github gitlab jsr mailto npm patch pkg sip sips workspace xmpp")

// passwordStart returns where a password starts in the word before an "@", given the text from there on.
func passwordStart(before, after string) (int, bool) {
	if user := oracleUser().FindStringIndex(before); user != nil {
		return user[1], true
	}
	if mysqlHost().MatchString(after) {
		user := mysqlUser().FindString(before)
		return len(user), user != ""
	}
	user := plainUser().FindStringSubmatch(before)
	if user == nil || slices.Contains(opaqueSchemes, user[1]) {
		return 0, false
	}
	isURL := strings.Contains(before, "://") || slashes().MatchString(before[len(user[0]):])
	return len(user[0]), !isURL && plainHost().MatchString(after) && !version().MatchString(after)
}

// findBeforeHosts returns the passwords of MySQL's, Oracle's and Snowflake's strings, which have no "://".
func findBeforeHosts(text string) []secret {
	var found []secret
	for at := range places(text, '@') {
		from := max(at-reach, 0)
		from += strings.LastIndexAny(text[from:at], " \t\r\n\"'`") + 1
		before := text[from:at]
		if !strings.Contains(before, ":") {
			continue
		}
		start, ok := passwordStart(before, text[at:min(at+reach, len(text))])
		if ok && !isPlaceholder(before[start:]) {
			found = append(found, secret{from + start, at, "password"})
		}
	}
	return found
}

var passwordKeys = []string{"password", "pwd", "accountkey", "sharedaccesskey"}

// A notation is a way to list the properties of a connection. A password is told from an
// assignment in code by what comes just before it, and by the properties near it.
type notation struct {
	before, near, value func() *regexp.Regexp
}

// quotedValue matches a value in quotes, but not the code between two strings.
const quotedValue = `(?:'|\\*"|""|&quot;)([^\s+.,;)"'\\][^"'\n\\]*?)(?:'|\\*"|&quot;)`

// bareValue returns a pattern for a value that ends with its string or its line, or at one of some signs.
func bareValue(ends string) string {
	const never, escape = `\r\n"'\\\x60`, `\\[^"'nrt\s]`
	return `(?:[^\s=` + never + ends + `]|` + escape + `)(?:[^` + never + ends + `]|` + escape + `)*`
}

const property = `(?:server|data source|host|port|user|user id|uid|username|database|initial catalog|dsn|driver|` +
	`accountname|endpoint)`

var notations = []notation{
	{ // JDBC, where the URL is put together from several strings or lines
		before: lazy.Regexp(`[?&]\w+$|&amp;\w+$`),
		near:   lazy.Regexp(`jdbc:`),
		value:  lazy.Regexp(`^=(` + bareValue(`\s&<`) + `)`),
	},
	{ // libpq: host=db password=x
		before: lazy.Regexp(`[ "']password$`),
		near:   lazy.Regexp(`\b(?:host|dbname|sslmode)=[^\s,;]+ \w+=|=[^\s,;]+ (?:host|dbname|sslmode)=`),
		value:  lazy.Regexp(`^=(?:` + quotedValue + `|(` + bareValue(`\s`) + `))`),
	},
	{ // Redis in .NET: cache:6379,password=x
		before: lazy.Regexp(`(?i)(?:["'][\w.-]+|[\w.-]:\d{2,5})(?:,[\w.:-]+(?:=\w+)?)*,password$`),
		near:   lazy.Regexp(`,`),
		value:  lazy.Regexp(`^=(` + bareValue(`\s,<`) + `)`),
	},
	{ // ADO.NET, ODBC and SQL Server's JDBC: Server=db;Password=x
		before: lazy.Regexp(`(?i)(?:[;"'>=\n]\s*|\\n *|: |^)(?:ssl |jet oledb:database )?\w+$`),
		near:   lazy.Regexp(`(?i)\b` + property + `=[^;\n]*;|; *` + property + `=|jdbc:\S*;`),
		value:  lazy.Regexp(`^=(?:` + quotedValue + `|(\{[^}"\n]*\}|` + bareValue(`;<`) + `))`),
	},
	{ // the same with spaces, which only the most telling names and a closing quote set apart from code
		before: lazy.Regexp(`; *\w+ $`),
		near:   lazy.Regexp(`(?i)\b(?:server|data source|initial catalog|user id) = [^;\n]*;[^\n]*(?:password|pwd) =`),
		value:  lazy.Regexp(`^= *(` + bareValue(`;<`) + `)(?:;[^\n]*)?\\*["'<]`),
	},
}

// findProperties returns the passwords in lists of properties.
func findProperties(text string) []secret {
	const nearby = 300
	var found []secret
	for at := range places(text, '=') {
		before := text[max(at-nearby, 0):at]
		after := text[at:min(at+reach, len(text))]
		if !endsInPasswordKey(strings.TrimSuffix(before, " ")) {
			continue
		}
		around := text[at-len(before) : min(at+nearby, len(text))]
		for _, n := range notations {
			match := n.value().FindStringSubmatchIndex(after)
			if match == nil || !n.before().MatchString(before) || !n.near().MatchString(around) {
				continue
			}
			start, end := match[2], match[3]
			if start < 0 { // it is not in quotes
				start, end = match[4], match[5]
			}
			if !isPlaceholder(after[start:end]) {
				found = append(found, secret{at + start, at + end, "password"})
			}
			break
		}
	}
	return found
}

func endsInPasswordKey(text string) bool {
	return slices.ContainsFunc(passwordKeys, func(key string) bool {
		return len(text) >= len(key) && strings.EqualFold(text[len(text)-len(key):], key)
	})
}
