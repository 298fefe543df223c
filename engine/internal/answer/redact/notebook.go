package redact

import (
	"encoding/json"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// findInNotebook returns the secrets in the parts of a Jupyter notebook that are not code: what
// its cells printed, and their commands for a shell. The JSON is read as far as it is valid.
func findInNotebook(text string) []secret {
	var found []secret
	var depth int
	var field string  // of the cell, such as "source" or "outputs"
	var key string    // of the next value, if that is in an object
	var isScript bool // the cell has started with a magic such as %%bash
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil {
			return found
		}
		end := int(decoder.InputOffset())
		value, isString := token.(string)
		switch {
		case token == json.Delim('{') || token == json.Delim('['):
			depth++
		case token == json.Delim('}') || token == json.Delim(']'):
			depth--
		case !isString:
		case strings.HasPrefix(strings.TrimLeft(text[end:], " \t\r\n"), ":"):
			const inCell = 3
			key = value
			if depth == inCell {
				field, isScript = value, false
			}
			continue
		default:
			start += strings.IndexByte(text[start:], '"') + 1
			isScript = isScript || strings.HasPrefix(value, "%%")
			isCommand := strings.IndexAny(strings.TrimSpace(value), "%!") == 0
			if field == "outputs" && NamesSecret(key) && !isPlaceholder(value) {
				found = append(found, secret{start, end - 1, "secret"})
			} else if field == "outputs" || isScript || isCommand {
				found = append(found, findInString(text[:end-1], start, value)...)
			}
		}
		key = ""
	}
}

// findInString returns the secrets in the value of a JSON string, whose content is text[start:].
func findInString(text string, start int, value string) []secret {
	found := findSettings(value)
	if len(found) == 0 {
		return nil
	}
	offsets := make([]int, 0, len(value)+1) // in the text, of each byte of the value
	for _, r := range value {
		for range len(string(r)) {
			offsets = append(offsets, start)
		}
		start = min(start+spelledLength(text[start:], r), len(text))
	}
	offsets = append(offsets, len(text))
	for i, s := range found {
		found[i].start, found[i].end = offsets[s.start], offsets[s.end]
	}
	return found
}

// spelledLength returns how many bytes spell the character with which a JSON string's content starts.
func spelledLength(content string, r rune) int {
	switch {
	case strings.HasPrefix(content, `\u`):
		return len(`\u0000`) * utf16.RuneLen(r)
	case strings.HasPrefix(content, `\`):
		return len(`\n`)
	}
	return utf8.RuneLen(r)
}
