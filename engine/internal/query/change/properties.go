package change

// This file finds the properties whose values a change to a file of settings has altered.

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"ripple/engine/internal/base/lazy"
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
	for _, name := range propertiesIn(file.Path, file.New).differingFrom(propertiesIn(file.Path, file.Old)) {
		for group := name; group != ""; group, _ = syntax.Split(group) {
			if id, ok := c.after.Lookup(index.Variables.Ref(group)); ok {
				c.addPresent(Configured, id)
			}
		}
	}
}

// properties holds the values that a file gives each name.
type properties map[string]string

var (
	placeholder = lazy.Regexp(`\$\{([\w.-]+)`)

	// separator matches the line between two documents.
	separator = lazy.Regexp(`(?m)^---(?:\s|$)`)
	continued = lazy.Regexp(`\\\r?\n[ \t]*`)
	property  = lazy.Regexp(`(?m)^[ \t]*([^\s#!=:\[][^\s=:\[]*)[ \t]*[=:]?[ \t]*([^\r\n]*)`)

	// filled matches what a build fills in, which is no YAML until then.
	filled = lazy.Regexp(`@([\w.-]+@)`)
)

// differingFrom returns the names that have other values than before, and those whose values are made of them.
func (p properties) differingFrom(old properties) []string {
	differing := map[string]bool{}
	users := map[string][]string{}
	var add func(name string)
	add = func(name string) {
		if !differing[name] {
			differing[name] = true
			for _, user := range users[name] {
				add(user)
			}
		}
	}
	for name, value := range p {
		for _, match := range placeholder().FindAllStringSubmatch(value, -1) {
			users[words.Property(match[1])] = append(users[words.Property(match[1])], name)
		}
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(p)), maps.Keys(old)) {
		if p[name] != old[name] {
			add(name)
		}
	}
	return slices.Sorted(maps.Keys(differing))
}

// propertiesIn returns those of a text, which may be nil. What cannot be read has none.
func propertiesIn(file string, text *source.Text) properties {
	all := properties{}
	if text == nil {
		return all
	}
	for _, document := range separator().Split(text.Content, -1) {
		var tree any
		if path.Ext(file) == ".properties" {
			for _, match := range property().FindAllStringSubmatch(continued().ReplaceAllString(document, ""), -1) {
				all[words.Property(match[1])] += "=" + strings.TrimSpace(match[2])
			}
		} else if yaml.Unmarshal([]byte(filled().ReplaceAllString(document, "$1")), &tree) == nil {
			all.addTree("", tree)
		}
	}
	return all
}

func (p properties) addTree(name string, tree any) {
	switch group := tree.(type) {
	case map[string]any:
		for key, value := range group {
			p.addTree(syntax.Join(name, key), value)
		}
	case map[any]any: // some key is no string
		for key, value := range group {
			p.addTree(syntax.Join(name, fmt.Sprint(key)), value)
		}
	default:
		p[words.Property(name)] += fmt.Sprint("=", tree)
	}
}
