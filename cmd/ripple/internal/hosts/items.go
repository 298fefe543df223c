package hosts

// This file adds and removes the items of JSON's objects and lists, and keeps the bytes around them.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An item is a member of an object, or an element of a list.
type item struct {
	start int // of its key, if it has one
	value *hujson.Value
}

// itemsOf returns those of a value, which may be nil.
func itemsOf(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch value := container.Value.(type) {
	case *hujson.Object:
		for i := range value.Members {
			items = append(items, item{value.Members[i].Name.StartOffset, &value.Members[i].Value})
		}
	case *hujson.Array:
		for i := range value.Elements {
			items = append(items, item{value.Elements[i].StartOffset, &value.Elements[i]})
		}
	}
	return items
}

// valueAt returns the value at a path of plain keys, or nil if there is none or the text is not JSON.
func valueAt(text []byte, path ...string) *hujson.Value {
	root, err := parseJSON(text)
	if err != nil {
		return nil
	}
	return root.Find(strings.Join(append([]string{""}, path...), "/"))
}

// addItem puts an item last, after any comment there.
func addItem(text []byte, container *hujson.Value, depth int, written string) []byte {
	unit := indentOf(text)
	bracket := container.EndOffset - 1
	end := len(bytes.TrimRight(text[:bracket], " \t\r\n"))
	written = "\n" + strings.Repeat(unit, depth+1) + written
	if !bytes.Contains(text[end:bracket], []byte("\n")) {
		written += "\n" + strings.Repeat(unit, depth)
	}
	text = splice(text, end, end, written)
	// Only a trailing comma gives the last value something after it.
	if old := itemsOf(container); len(old) > 0 && old[len(old)-1].value.AfterExtra == nil {
		after := old[len(old)-1].value.EndOffset
		text = splice(text, after, after, ",")
	}
	return text
}

// indentOf returns the indentation of the first key that has any.
func indentOf(text []byte) string {
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return "  "
}

// withoutEmpty removes the member at a path, if its value holds nothing, not even a comment.
func withoutEmpty(text []byte, path ...string) []byte {
	value := valueAt(text, path...)
	if value == nil || len(bytes.Trim(text[value.StartOffset:value.EndOffset], "{}[] \t\r\n")) > 0 ||
		len(itemsOf(value)) > 0 {
		return text
	}
	return removeMember(text, valueAt(text, path[:len(path)-1]...), value)
}

func removeMember(text []byte, object, value *hujson.Value) []byte {
	i := slices.IndexFunc(itemsOf(object), func(it item) bool { return it.value.StartOffset == value.StartOffset })
	return removeItem(text, object, i)
}

var jsonStringOrComment = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(//[^\r\n]*|/\*(?s:.*?)\*/)`)

// removeItem takes an item out with one comma, and with the blanks before it unless they end a
// comment. The comments inside it stay, each on a line.
func removeItem(text []byte, container *hujson.Value, i int) []byte {
	items := itemsOf(container)
	start, value := items[i].start, items[i].value
	end := value.EndOffset
	hasComma := i < len(items)-1 || value.AfterExtra != nil
	if hasComma {
		end += len(value.AfterExtra) + len(",")
	}
	lineBreak := "\n" + string(text[len(bytes.TrimRight(text[:start], " \t")):start])
	comments := strings.Join(commentsIn(text[start:end], jsonStringOrComment), lineBreak)
	switch endsLine := bytes.TrimLeft(text[end:], " \t\r")[0] == '\n'; {
	case endsLine && comments == "":
		start = len(bytes.TrimRight(text[:start], " \t\r\n"))
	case !endsLine && comments != "":
		comments += lineBreak
	}
	text = splice(text, start, end, strings.ReplaceAll(comments, "\r\n", "\n"))
	if i > 0 && !hasComma {
		previous := items[i-1].value
		comma := previous.EndOffset + len(previous.AfterExtra)
		text = splice(text, comma, comma+1, "")
	}
	return text
}
