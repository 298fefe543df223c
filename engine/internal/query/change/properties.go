package change

// This file finds the properties whose values a change to a file of settings has altered.

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// addProperties adds those that code asks for, themselves or by a group that they are in.
func (c *comparison) addProperties(file File) {
	if !slices.Contains([]string{".properties", ".yaml", ".yml"}, path.Ext(file.Path)) || file.Old == file.New {
		return
	}
	old, now := propertiesIn(file.Path, file.Old), propertiesIn(file.Path, file.New)
	all := maps.Clone(old)
	maps.Copy(all, now)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for group := name; old[name] != now[name] && group != ""; group, _ = syntax.Split(group) {
			if id, ok := c.after.Lookup(index.Variables.Ref(group)); ok {
				c.addPresent(Configured, id)
			}
		}
	}
}

// propertiesIn returns the values of each property in a text, which may be nil. What cannot be read has none.
func propertiesIn(file string, text *source.Text) map[string]string {
	values := map[string]string{}
	switch {
	case text == nil:
	case path.Ext(file) == ".properties":
		for line := range strings.Lines(text.Content) {
			if at := strings.IndexAny(line, "=:"); at > 0 && !strings.ContainsAny(line[:at], "#!") {
				name, _, _ := strings.Cut(strings.TrimSpace(line[:at]), "[")
				values[words.Property(name)] += "=" + strings.TrimSpace(line[at+1:])
			}
		}
	default:
		for document := range strings.SplitSeq(text.Content, "\n---") {
			var tree map[string]any
			if yaml.Unmarshal([]byte(document), &tree) == nil {
				flatten(values, "", tree)
			}
		}
	}
	return values
}

func flatten(values map[string]string, prefix string, tree map[string]any) {
	for name, value := range tree {
		if group, isGroup := value.(map[string]any); isGroup {
			flatten(values, prefix+name+".", group)
		} else {
			values[words.Property(prefix+name)] += fmt.Sprint("=", value)
		}
	}
}
