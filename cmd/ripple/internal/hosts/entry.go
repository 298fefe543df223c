package hosts

// This file reads ripple's entry back, as its host would.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"ripple/internal/bom"
)

// An Entry is ripple's in a host's file.
type Entry struct {
	host Host
	keys map[string]any
}

// Entry returns ripple's entry in a file, and false if there is none.
func (h Host) Entry(file string) (_ Entry, found bool, err error) {
	text, _, err := read(file)
	if err != nil {
		return Entry{}, false, err
	}
	e, err := h.decode(bytes.TrimPrefix(text, []byte(bom.Mark)))
	return e, e.keys != nil, err
}

func (h Host) decode(text []byte) (e Entry, err error) {
	var whole map[string]any
	if h.isTOML() {
		err = toml.Unmarshal(text, &whole)
	} else if bytes.Contains(text, []byte(entryName)) {
		if text, err = hujson.Standardize(append(bytes.Clone(text), '\n')); err == nil {
			err = json.Unmarshal(text, &whole)
		}
	}
	list, _ := whole[h.list].(map[string]any)
	keys, _ := list[entryName].(map[string]any)
	return Entry{h, keys}, err
}

// words returns the value of a key that is a string, or a list of them.
func (e Entry) words(key string) (words []string) {
	if word, ok := e.keys[key].(string); ok {
		return []string{word}
	}
	list, _ := e.keys[key].([]any)
	for _, word := range list {
		words = append(words, fmt.Sprint(word))
	}
	return words
}

// line returns the entry's program and arguments.
func (e Entry) line() []string { return append(e.words("command"), e.words("args")...) }

// arguments returns those that the entry gives its program.
func (e Entry) arguments() []string {
	if len(e.words("command")) == 0 {
		return e.words("args")
	}
	return e.line()[1:]
}

// ownProgram matches the path of ripple's program, which may have a version or an extension.
var ownProgram = regexp.MustCompile(`(?i)(?:^|[/\\])ripple(?:[-_.][^/\\]*)?$`)

// isForeign reports whether the entry starts something other than ripple's server. That may be a
// wrapper of the user's around it, which must not be lost either.
func (e Entry) isForeign() bool {
	command := e.words("command")
	isOwn := len(command) > 0 && ownProgram.MatchString(command[0]) && slices.Contains(e.arguments(), "mcp")
	return e.keys["command"] != nil && !isOwn
}

// HasStrayVariable reports whether the entry counts on [WorkspaceVariable], though its host may not fill that in.
func (e Entry) HasStrayVariable() bool {
	return e.host.Launch != ByVariable && slices.Contains(e.arguments(), WorkspaceVariable)
}

// IsPinned reports whether the entry names its project.
func (e Entry) IsPinned() bool {
	return slices.ContainsFunc(flagsOf(e.arguments()), func(f flag) bool { return f.name() == "--repo" })
}

// IsRemote reports whether the entry is for a server that the host does not start.
func (e Entry) IsRemote() bool {
	return slices.ContainsFunc(remoteKeys, func(key string) bool { return e.keys[key] != nil })
}

// Withheld returns the variables that are set here and matter, but that the host does not pass on.
func (e Entry) Withheld() []string {
	return slices.DeleteFunc(slices.Clone(variables), func(name string) bool {
		if e.host.passes == "" || os.Getenv(name) == "" {
			return true
		}
		return slices.Contains(e.words(e.host.passes), name) || e.settings()[name] != nil
	})
}

// settings returns the variables that the entry sets.
func (e Entry) settings() map[string]any {
	if own, ok := e.keys["environment"].(map[string]any); ok {
		return own
	}
	own, _ := e.keys["env"].(map[string]any)
	return own
}
