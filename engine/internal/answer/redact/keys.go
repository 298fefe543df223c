package redact

import "strings"

const (
	// keyLine is the least length of a full line of a key. Writers use 64 to 76.
	keyLine = 60

	// keyScrap is the least length of a word that counts as a key where it fills
	// the line after BEGIN.
	keyScrap = 12

	// keyGap is the most text between two lines of one key: enough for quotes,
	// indentation and the headers of an encrypted key.
	keyGap = 200
)

// findKeys returns the lines of each armoured private key in text, in order.
// The BEGIN and END lines are no secret, and neither are the quotes and escapes
// of a key that is written as a string, so the masked code keeps its form.
func findKeys(text string) []secret {
	const label = "PRIVATE KEY"
	var found []secret
	for at := 0; ; {
		i := strings.Index(text[at:], label)
		if i < 0 {
			return found
		}
		before := text[at : at+i]
		at += i + len(label)
		begin := strings.TrimRight(before, "ABCDEFGHIJKLMNOPQRSTUVWXYZ2 ")
		if strings.HasSuffix(begin, "----") && strings.HasPrefix(strings.TrimSpace(before[len(begin):]), "BEGIN") {
			at = len(text) - len(strings.TrimPrefix(text[at:], " BLOCK"))
			found = append(found, keyBody(text, at)...)
		}
	}
}

// keyBody returns the lines of the key whose BEGIN line ends at text[at]. Code
// that only mentions such a line is followed by none.
func keyBody(text string, at int) []secret {
	var body []secret
	last, adjacent := at, true // adjacent: no other word has come since last
	for {
		start, end := nextWord(text, at)
		if start == end || start-last > keyGap || isArmour(text, start) {
			return body
		}
		at = end
		size := end - start
		inKey := len(body) > 0
		switch {
		case size >= keyLine,
			adjacent && (inKey || size >= keyScrap) && fillsLine(text, start, end),
			adjacent && inKey && closesKey(text, end):
			body = append(body, secret{start, end, "private-key"})
			last, adjacent = end, true
		default:
			adjacent = false
		}
	}
}

// nextWord returns the next run of base64 in text[at:] that is longer than an
// operator, a comment mark or a string's prefix, or else an empty span.
func nextWord(text string, at int) (start, end int) {
	for {
		start, end = nextRun(text, at)
		if end-start > 2 || start == end {
			return start, end
		}
		at = end
	}
}

// nextRun returns the next run of base64 in text[at:], or an empty span. An
// escaped line end parts two runs, and an escaped slash does not.
func nextRun(text string, at int) (start, end int) {
	for start = at; start < len(text) && !base64.has(text[start]); start++ {
		if strings.HasPrefix(text[start:], `\n`) || strings.HasPrefix(text[start:], `\r`) {
			start++
		}
	}
	end = start + base64.span(text[start:])
	for strings.HasPrefix(text[end:], `\/`) {
		end += 1 + base64.span(text[end+1:])
	}
	return start, end
}

// isArmour reports whether the word at text[at] opens a BEGIN or END line.
func isArmour(text string, at int) bool {
	return strings.HasSuffix(strings.TrimRight(text[:at], " "), "----") &&
		(strings.HasPrefix(text[at:], "END ") || strings.HasPrefix(text[at:], "BEGIN "))
}

// closesKey reports whether an END line follows the word that ends at text[end].
func closesKey(text string, end int) bool {
	start, _ := nextWord(text, end)
	return isArmour(text, start)
}

// fillsLine reports whether text[start:end] is all of a line, or of a line
// within a string.
func fillsLine(text string, start, end int) bool {
	const edges = "\r\n\"'`"
	before := strings.TrimRight(text[:start], " \t")
	opens := strings.HasSuffix(before, `\n`) || strings.ContainsAny(before[len(before)-1:], edges)
	closes := end == len(text) || strings.ContainsAny(text[end:end+1], edges+`\`)
	return opens && closes
}
