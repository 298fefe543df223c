package hosts

// This file merges a server's flags with those that its entry has.

import (
	"slices"
	"strings"
)

// A flag is its name and its value, as one word or as two.
type flag []string

func (f flag) name() string {
	name, _, _ := strings.Cut(f[0], "=")
	return name
}

// subject returns what a flag decides. Two flags decide the project.
func (f flag) subject() string {
	if f.name() == "--workspace" {
		return "--repo"
	}
	return f.name()
}

// flagsOf returns the flags among a server's arguments.
func flagsOf(args []string) (flags []flag) {
	command := slices.Index(args, "mcp")
	for i, word := range args {
		switch {
		case i == command:
		case strings.HasPrefix(word, "-"):
			flags = append(flags, flag{word})
		case len(flags) > 0:
			flags[len(flags)-1] = append(flags[len(flags)-1], word)
		}
	}
	return flags
}

// over returns the server's arguments, with those of an old entry that it does not replace. These keep
// their order, so that an entry which needs no change is left as it is.
func (s Server) over(old []string) []string {
	given, flags := flagsOf(s.Args), flagsOf(old)
	flags = slices.DeleteFunc(flags, func(f flag) bool { // an earlier setup's, and no choice of the user's
		return slices.Equal(f, flag{"--workspace", WorkspaceVariable}) && !slices.Equal(f, s.Project)
	})
	for len(given) > 0 {
		subject := given[0].subject()
		isSame := func(f flag) bool { return f.subject() == subject }
		at := slices.IndexFunc(flags, isSame)
		flags = slices.DeleteFunc(flags, isSame)
		if at < 0 {
			at = len(flags)
		}
		for ; len(given) > 0 && isSame(given[0]); at++ {
			flags = slices.Insert(flags, at, given[0])
			given = given[1:]
		}
	}
	args := []string{"mcp"}
	if !slices.ContainsFunc(flags, func(f flag) bool { return f.subject() == "--repo" }) {
		args = append(args, s.Project...)
	}
	return append(args, slices.Concat(flags...)...)
}
