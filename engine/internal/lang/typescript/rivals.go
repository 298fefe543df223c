package typescript

// This file settles which tool runs a file that the "test" script and another invocation could both run.

import (
	"path"
	"slices"

	"ripple/engine/internal/lang"
)

// weighTestScript looks again at the tools of the "test" script that only may run the file, when
// another tool is sure to. What that one finds says nothing of what the script would.
func (s *search) weighTestScript(calls []*invocation) {
	if !slices.Contains(calls, s.best) {
		return
	}
	for _, call := range calls {
		isRival := call.script == "test" && call.tool != s.best.tool && s.fits(call.tool)
		if !isRival || call.claim(s.Project, s.file) != mayRun {
			continue
		}
		home := call.tool.home
		isAtHome := home != "" && lang.Within(path.Join(call.folder, home), s.file)
		switch {
		case isAtHome && s.best.script != "test":
			s.best, s.sure = call, mayRun
			return
		case isAtHome, home == "", call.config != "", call.isOpaque(s.Project):
			s.isContested = true
		}
	}
}

// withTestScript returns a runner that also runs the whole "test" script of its package.
func withTestScript(p *lang.Project, r *lang.Runner) *lang.Runner {
	script := scriptRunner(p, r.Folder, "test")
	commands := func(tests []lang.Test, all bool) []string {
		return append(r.Commands(tests, all), script.Commands(tests, all)...)
	}
	return &lang.Runner{Folder: r.Folder, Name: r.Name + "\n" + script.Name, Commands: commands}
}
