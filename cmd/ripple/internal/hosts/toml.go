package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// mergeTOML sets the keys of ripple's table. No library edits TOML and keeps its
// comments, so it edits the text, and then checks that only those keys differ.
func mergeTOML(text []byte, list string, settings []setting) ([]byte, error) {
	want := map[string]any{}
	if err := toml.Unmarshal(text, &want); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return nil, fmt.Errorf("it is not valid TOML: line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
		}
		return nil, fmt.Errorf("it is not valid TOML: %w", err)
	}
	entry := subtable(subtable(want, list), entryName)
	if slices.ContainsFunc(remoteKeys, func(key string) bool { return entry[key] != nil }) {
		return nil, errRemote
	}
	for _, s := range slices.Backward(settings) { // A new key goes first in its table.
		old := literal(entry[s.key])
		if old == literal(s.value) {
			continue
		}
		var err error
		if text, err = setTOML(text, []string{list, entryName}, s, old); err != nil {
			return nil, err
		}
		if err := toml.Unmarshal([]byte(s.key+" = "+literal(s.value)), &entry); err != nil {
			return nil, err
		}
	}
	var got map[string]any
	if err := toml.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, want) {
		return nil, fmt.Errorf("its servers are not written as [%s.NAME] tables", list)
	}
	return text, nil
}

var tomlStringOrComment = regexp.MustCompile(`"""(?s:\\.|.)*?"""+|'''(?s:.*?)'''+|"(?:[^"\\]|\\.)*"|'[^']*'|(#.*\n?)`)

// removeTOML takes out ripple's table and those inside it, but not their comments. It checks that nothing else differs.
func removeTOML(text []byte, list string) ([]byte, error) {
	var (
		parser    unstable.Parser
		kept      []byte
		done      int
		inside    bool
		want, got map[string]any
	)
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		key, end := keyOf(node)
		if node.Kind == unstable.KeyValue {
			end = int(node.Raw.Offset + node.Raw.Length)
		} else {
			inside = len(key) > 1 && key[0] == list && key[1] == entryName
		}
		if inside && node.Kind != unstable.KeyValue {
			before := text[done : bytes.LastIndexByte(text[:end], '\n')+1]
			done += len(before)
			blank := bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r"))
			if len(blank) == 0 || blank[len(blank)-1] == '\n' {
				before = blank
			}
			kept = append(kept, before...)
		}
		if inside {
			_, rest, _ := bytes.Cut(text[end:], []byte("\n"))
			removed := text[done : len(text)-len(rest)]
			kept = append(kept, strings.Join(commentsIn(removed, tomlStringOrComment), "")...)
			done += len(removed)
		}
	}
	kept = append(kept, text[done:]...)
	err := errors.Join(toml.Unmarshal(text, &want), toml.Unmarshal(kept, &got))
	delete(subtable(want, list), entryName)
	if got == nil {
		got = map[string]any{}
	}
	subtable(got, list)
	if err != nil || !reflect.DeepEqual(got, want) {
		return nil, fmt.Errorf("its servers are not written as [%s.NAME] tables", list)
	}
	return kept, nil
}

// subtable returns the table at a key, after putting an empty one there if need be.
func subtable(parent map[string]any, key string) map[string]any {
	table, ok := parent[key].(map[string]any)
	if !ok {
		table = map[string]any{}
		parent[key] = table
	}
	return table
}

// setTOML replaces a key of a table, or else adds it, with the table if need be.
func setTOML(text []byte, table []string, s setting, old string) ([]byte, error) {
	pair := s.key + " = " + literal(s.value)
	var parser unstable.Parser
	header, inside := -1, false
	for parser.Reset(text); parser.NextExpression(); {
		node := parser.Expression()
		key, keyEnd := keyOf(node)
		if node.Kind != unstable.KeyValue {
			inside = slices.Equal(key, table)
			if inside {
				header = keyEnd
			}
		} else if inside && slices.Equal(key, []string{s.key}) {
			if bytes.Count(parser.Raw(node.Raw), []byte("#")) > strings.Count(old, "#") {
				return nil, fmt.Errorf("its %q holds a comment, which would be lost", s.key)
			}
			return splice(text, int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length), pair), nil
		}
	}
	if header >= 0 {
		end := header + bytes.IndexAny(append(bytes.Clone(text[header:]), '\n'), "\r\n")
		return splice(text, end, end, "\n"+pair), nil
	}
	gap := ""
	if bytes.HasSuffix(text, []byte("\n")) {
		gap = "\n"
	} else if len(text) > 0 {
		gap = "\n\n"
	}
	return splice(text, len(text), len(text), gap+"["+strings.Join(table, ".")+"]\n"+pair+"\n"), nil
}

// keyOf returns the parts of a header's or a pair's key, and where it ends.
func keyOf(node *unstable.Node) (key []string, end int) {
	for parts := node.Key(); parts.Next(); {
		part := parts.Node()
		key = append(key, string(part.Data))
		end = int(part.Raw.Offset + part.Raw.Length)
	}
	return key, end
}
