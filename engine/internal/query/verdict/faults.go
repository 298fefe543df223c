package verdict

// This file finds the errors of syntax in the files that no checker has judged.

import (
	"slices"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// newFaults returns what a changed file's grammar cannot read, if it could read all of the file before.
func (j *judge) newFaults(path string) []syntax.Span {
	changed, _ := j.change.File(path)
	if changed.New == nil {
		return nil
	}
	f := j.file(path)
	if f == nil || f.facts == nil || len(j.syntaxOf(f).Faults) == 0 {
		return nil
	}
	if changed.Old != nil && len(j.view.Snapshot.Languages.Read(path, changed.Old).Faults) > 0 {
		return nil
	}
	return j.syntaxOf(f).Faults
}

// isMisread reports whether a new fault may hide some of a file's declarations.
func (j *judge) isMisread(path string) bool {
	isMisread, isKnown := j.misread[path]
	if !isKnown {
		f := j.file(path)
		isMisread = f != nil && f.facts != nil && len(j.syntaxOf(f).File.Gaps) > 0 && len(j.newFaults(path)) > 0
		j.misread[path] = isMisread
	}
	return isMisread
}

// addSyntaxFaults adds the first new fault of each file. As a grammar lags behind its language, it
// is broken only if something is left open: a bracket, a string, or a block at the end of the file.
func (j *judge) addSyntaxFaults() {
	for _, changed := range j.change.Files {
		if j.checked[changed.Path] {
			continue
		}
		faults := j.newFaults(changed.Path)
		if len(faults) == 0 {
			continue
		}
		f := j.file(changed.Path)
		if f.language.Info().Modules.Loading == lang.ByLinking {
			continue // macros may make anything of it
		}
		isOpen := slices.ContainsFunc(j.syntaxOf(f).File.Gaps, func(gap index.Gap) bool {
			return gap.Cause == syntax.SyntaxErrors
		})
		isOpen = isOpen || f.language.Checks().Calls.BareCalls && isAtEnd(f, faults[len(faults)-1])
		finding := Finding{Why: "the syntax cannot be read from here", Because: index.Ref{Path: f.path}, IsBroken: isOpen}
		if isOpen {
			finding.Why = "a bracket, a string or a block is not closed, or is closed twice"
		}
		j.add(f, spanOf(min(faults[0].Start, max(len(f.Content)-1, 0)), ""), finding)
	}
}

// isAtEnd reports whether a fault reaches to the end of its file.
func isAtEnd(f *file, fault syntax.Span) bool {
	return lastWord(f.Content[min(fault.End, len(f.Content)):]) == ""
}
