// Package hosts knows where each MCP host keeps its list of servers, and puts
// ripple on it without disturbing a byte of the rest.
//
// It uses the user's file, never a project's: the paths in it are this machine's.
package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ripple/internal/bom"
)

// All returns every host that is known.
func All() []Host { return slices.Clone(all) }

// Name returns what the host is called on the command line.
func (h Host) Name() string { return h.names[0] }

// Names returns the usual name of each host.
func Names() []string {
	var names []string
	for _, h := range all {
		names = append(names, h.names[0])
	}
	return names
}

// Find returns the host of a name or a title.
func Find(name string) (Host, bool) {
	name = strings.ReplaceAll(strings.ToLower(name), " ", "-")
	for _, h := range all {
		if slices.Contains(h.names, name) {
			return h, true
		}
	}
	return Host{}, false
}

func (h Host) isTOML() bool { return filepath.Ext(h.file) == ".toml" }

// A Server is the command that starts ripple.
type Server struct {
	Command string
	Args    []string // "mcp", then flags with their values

	// Project is the flag that tells the server its project, with its value, for where neither
	// Args nor the entry that is there has one.
	Project []string
}

// entryName is ripple's key in a list of servers.
const entryName = "ripple"

// A setting is one key of ripple's entry. Its value is a string or a list of them.
type setting struct {
	key   string
	value any
}

// Config returns a whole file that holds only the server.
func (h Host) Config(s Server) (string, error) {
	text, err := h.merge(nil, s)
	return string(text), err
}

// merge returns a file's content with the server in it. The rest of ripple's own entry
// stays too, such as its environment and the flags that the server is not given anew.
func (h Host) merge(old []byte, s Server) ([]byte, error) {
	for _, word := range slices.Concat([]string{s.Command}, s.Args, s.Project) {
		isExpanded := slices.ContainsFunc(h.expands, func(start string) bool { return strings.Contains(word, start) })
		if !utf8.ValidString(word) || isExpanded && word != WorkspaceVariable {
			return nil, fmt.Errorf("%s would misread the path %q: use one in UTF-8, with no dollar sign or brace", h.Title, word)
		}
	}
	return editBody(old, func(body []byte) ([]byte, error) {
		entry, _ := h.decode(body) // merging says what is wrong
		if entry.isForeign() {
			return nil, errForeign
		}
		s.Args = s.over(entry.arguments())
		if h.isTOML() {
			return mergeTOML(body, h.list, h.settings(entry, s))
		}
		return mergeJSON(body, h.list, h.settings(entry, s))
	})
}

// settings returns the keys that make an entry start a server.
func (h Host) settings(old Entry, s Server) (settings []setting) {
	if h.kind != "" {
		settings = append(settings, setting{"type", h.kind})
	}
	if h.oneList {
		settings = append(settings, setting{"command", append([]string{s.Command}, s.Args...)})
	} else {
		settings = append(settings, setting{"command", s.Command}, setting{"args", s.Args})
	}
	for _, d := range h.defaults {
		if old.keys[d.key] == nil {
			settings = append(settings, d)
		}
	}
	if own := old.words(h.passes); h.passes != "" {
		missing := slices.DeleteFunc(slices.Clone(variables), func(name string) bool {
			return slices.Contains(own, name)
		})
		settings = append(settings, setting{h.passes, append(own, missing...)})
	}
	return settings
}

// without returns a file's content less ripple's entry.
func (h Host) without(old []byte) ([]byte, error) {
	return editBody(old, func(body []byte) ([]byte, error) {
		switch entry, err := h.decode(body); {
		case err != nil || entry.keys == nil:
			return body, err
		case entry.IsRemote():
			return nil, errRemote
		case entry.isForeign():
			return nil, errForeign
		case h.isTOML():
			return removeTOML(body, h.list)
		}
		return removeJSON(body, h.list)
	})
}

// editBody edits what follows a file's byte order mark.
func editBody(old []byte, edit func([]byte) ([]byte, error)) ([]byte, error) {
	if bytes.IndexByte(old, 0) >= 0 {
		return nil, errors.New("it is UTF-16 or binary: save it as UTF-8")
	}
	body := bytes.TrimPrefix(old, []byte(bom.Mark))
	edited, err := edit(body)
	return slices.Concat(old[:len(old)-len(body)], edited), err
}

// remoteKeys mark an entry for a server that the host does not start.
var remoteKeys = []string{"url", "httpUrl", "serverUrl"}

var (
	errRemote  = errors.New("its ripple entry is for a remote server")
	errForeign = errors.New("its ripple entry starts another program")
)

// commentsIn returns those of a part of a file, given a pattern for its strings and, as a group, its comments.
func commentsIn(text []byte, stringOrComment *regexp.Regexp) (comments []string) {
	for _, match := range stringOrComment.FindAllSubmatch(text, -1) {
		if match[1] != nil {
			comments = append(comments, string(match[1]))
		}
	}
	return comments
}

// splice returns a text with the bytes from start to end replaced. The new lines end
// as the text's do.
func splice(text []byte, start, end int, insert string) []byte {
	if bytes.Contains(text, []byte("\r\n")) {
		insert = strings.ReplaceAll(insert, "\n", "\r\n")
	}
	return slices.Concat(text[:start], []byte(insert), text[end:])
}
