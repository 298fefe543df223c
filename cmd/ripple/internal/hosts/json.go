package hosts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// mergeJSON sets the keys of ripple's entry in JSON that may have comments and
// trailing commas.
func mergeJSON(text []byte, list string, settings []setting) (_ []byte, err error) {
	text = withObject(text)
	for _, s := range settings {
		if text, err = setJSON(text, []string{list, entryName, s.key}, literal(s.value)); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// withObject adds an empty object to a text that has at most comments.
func withObject(text []byte) []byte {
	end := len(bytes.TrimRight(text, " \t\r\n"))
	if end == 0 {
		return []byte("{}\n")
	} else if !isJSON(text) && isJSON(splice(text, end, len(text), "\n{}")) {
		return splice(text, end, len(text), "\n{}\n")
	}
	return text
}

// setJSON sets the value at a path, and makes the objects that are missing.
func setJSON(text []byte, path []string, value string) ([]byte, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	at, place := &root, "its top level"
	for depth, key := range path {
		if at.Value.Kind() == 'n' { // as a host leaves a list that it has emptied
			return setJSON(splice(text, at.StartOffset, at.EndOffset, "{}"), path, value)
		}
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf("%s is not an object", place)
		}
		found := members(object, key)
		last := depth == len(path)-1
		switch {
		case last && slices.Contains(path, entryName) && len(members(object, remoteKeys...)) > 0:
			return nil, errRemote
		case len(found) > 1:
			return nil, fmt.Errorf("it has the key %q twice", key)
		case len(found) == 0 && last:
			return addItem(text, at, depth, literal(key)+": "+value), nil
		case len(found) == 0:
			return setJSON(addItem(text, at, depth, literal(key)+": {}"), path, value)
		}
		at = found[0]
		place = fmt.Sprintf("its %q", key)
	}
	return replaceValue(text, at, place, value)
}

// removeJSON takes out ripple's entry, and the list too if nothing else is in it.
func removeJSON(text []byte, list string) ([]byte, error) {
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	top := root.Value.(*hujson.Object) // as the entry has been found
	lists := members(top, list)
	servers, ok := lists[0].Value.(*hujson.Object)
	if !ok || len(lists) > 1 || len(members(servers, entryName)) > 1 {
		return nil, fmt.Errorf("it has the key %q or %q twice", list, entryName)
	}
	comments := bytes.TrimSpace(slices.Concat(servers.Members[0].Name.BeforeExtra, servers.AfterExtra))
	if len(servers.Members) == 1 && len(comments) == 0 {
		return removeMember(text, &root, lists[0]), nil
	}
	return removeMember(text, lists[0], members(servers, entryName)[0]), nil
}

// parseJSON also takes a last line that is a comment with no line ending, as hosts do.
func parseJSON(text []byte) (hujson.Value, error) {
	if root, err := hujson.Parse(append(slices.Clip(text), '\n')); err == nil {
		return root, nil
	}
	return hujson.Parse(text) // for the fault's true line
}

func isJSON(text []byte) bool {
	_, err := parseJSON(text)
	return err == nil
}

func members(object *hujson.Object, keys ...string) (values []*hujson.Value) {
	for i, member := range object.Members {
		if name, ok := member.Name.Value.(hujson.Literal); ok && slices.Contains(keys, name.String()) {
			values = append(values, &object.Members[i].Value)
		}
	}
	return values
}

func replaceValue(text []byte, old *hujson.Value, place, value string) ([]byte, error) {
	written := text[old.StartOffset:old.EndOffset]
	plain, err := hujson.Standardize(bytes.Clone(written)) // with spaces for comments
	if err != nil {
		return nil, err
	}
	var decoded any
	if json.Unmarshal(plain, &decoded) == nil && literal(decoded) == value {
		return text, nil
	}
	if bytes.Count(plain, []byte("/")) != bytes.Count(written, []byte("/")) {
		return nil, fmt.Errorf("%s holds a comment, which would be lost", place)
	}
	return splice(text, old.StartOffset, old.EndOffset, value), nil
}

// literal writes a string or a list of strings on one line, as both JSON and TOML
// read it.
func literal(value any) string {
	var items []string
	switch value := value.(type) {
	case string:
		var b strings.Builder
		encoder := json.NewEncoder(&b)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // A string cannot fail.
		return strings.ReplaceAll(strings.TrimSpace(b.String()), "\x7f", `\u007f`)
	case []string:
		for _, item := range value {
			items = append(items, literal(item))
		}
	case []any:
		for _, item := range value {
			items = append(items, literal(item))
		}
	default:
		return fmt.Sprint(value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
