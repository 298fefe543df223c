package typescript

// This file narrows an invocation to some files.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/lang"
)

// line returns the words that start the tool for one run, without those that choose its files.
func (call *invocation) line(p *lang.Project) []string {
	var start []string
	if call.prepared {
		start = []string{managerOf(p, call.folder), "run", prose.Command(call.script)}
		if start[0] == "npm" {
			start = append(start, "--")
		}
		if call.tool.name == "vitest" && !slices.ContainsFunc(call.arguments, isRun) {
			start = append(start, "--run")
		}
	} else {
		start = slices.Clone(call.start)
		if call.tool.name == "vitest" {
			start = append(start, call.tool.once)
		}
		start = append(start, raw(call.words(p, kept, unknown))...)
	}
	if call.tool.filters && lang.HoldsAny(p.Config(call.config), "coverageThreshold", "thresholds") {
		off := map[string]string{"jest": "--coverage=false", "vitest": "--coverage.enabled=false"}
		start = append(start, off[call.tool.name])
	}
	return start
}

// runner returns the invocation's, which it shares with the files that are apart in the same way.
func (call *invocation) runner(p *lang.Project, apart string) *lang.Runner {
	start := call.line(p)
	isUnsure := func(t lang.Test) bool { return apart != "" || !call.tool.filters && call.claim(p, t.Path) < runs }
	commands := func(tests []lang.Test, all bool) (lines []string) {
		var plain []lang.Test
		var awkward []string
		for _, t := range tests {
			file := lang.PathFrom(call.folder, t.Path)
			if call.tool.reads == asPath || !patternSign().MatchString(file) {
				plain = append(plain, t)
			} else if !slices.Contains(awkward, file) {
				awkward = append(awkward, file)
			}
		}
		switch {
		case len(plain) == 0:
		case all && !slices.ContainsFunc(plain, isUnsure):
			whole := strings.Join(slices.Concat(start, raw(call.words(p, place))), " ")
			lines = append(lines, strings.TrimSuffix(whole, " --"))
		default:
			lines = append(lines, call.withFiles(start, call.spell(plain, all)))
		}
		return append(lines, call.withAwkwardFiles(start, awkward)...)
	}
	return &lang.Runner{Folder: call.folder, Name: strings.Join(start, " ") + "\x00" + apart, Commands: commands}
}

// spell returns the files of some tests for a shell. With all, they may as well be more.
func (call *invocation) spell(tests []lang.Test, all bool) []string {
	return lang.Distinct(tests, func(t lang.Test) string {
		if all && !call.tool.filters { // the shell finds them
			folder := lang.PathFrom(call.folder, path.Dir(t.Path))
			return prose.Command(folder) + "/*" + prose.Command("."+kindOf(t.Path))
		}
		return prose.Command(lang.PathFrom(call.folder, t.Path))
	})
}

func (call *invocation) withFiles(start, files []string) string {
	switch {
	case call.tool.name == "vitest": // it has been told to run once
	case call.tool.once != "":
		files = append(strings.Fields(call.tool.once), files...)
	case call.tool.endsInList(start):
		return strings.Join(slices.Concat(call.start, files, start[len(call.start):]), " ")
	}
	return strings.Join(slices.Concat(start, files), " ")
}

// endsInList reports whether the last option of some words would take the files that follow for its values.
func (t *tool) endsInList(words []string) bool {
	for _, w := range slices.Backward(words) {
		if strings.HasPrefix(w, "-") {
			name, _, _ := strings.Cut(w, "=")
			_, takes := t.options.find(name)
			return takes == "..."
		}
	}
	return false
}

// patternSign matches what has a meaning in a glob or a regular expression, as in app/[id] and app/(shop).
var patternSign = lazy.Regexp(`[][(){}*?+!|^$\\]`)

// withAwkwardFiles returns the commands for the files whose names the tool would take for patterns
// that they do not match. It would then run the other files, and pass.
func (call *invocation) withAwkwardFiles(start, files []string) (lines []string) {
	var patterns []string
	for _, file := range files {
		switch call.tool.reads {
		case asRegexp:
			patterns = append(patterns, prose.Command(patternSign().ReplaceAllString(file, `\$0`)))
		case asGlob: // the dialects differ in their escapes
			patterns = append(patterns, prose.Command(patternSign().ReplaceAllString(file, "?")))
		default: // no spelling suits all versions, but a file also runs its tests as a program
			program := slices.DeleteFunc(slices.Clone(start), func(w string) bool { return w == call.tool.verb })
			lines = append(lines, strings.Join(append(program, prose.Command(file)), " "))
		}
	}
	if len(patterns) > 0 {
		lines = append(lines, call.withFiles(start, patterns))
	}
	return lines
}
