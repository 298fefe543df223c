// Package verdict says which places a change has broken.
//
// A place is broken if the change makes it fail to compile, load or run as written, and it did not before.
// What only might is suspect. The evidence is a checker's new errors, uses that no longer fit, and
// names that the change has ended.
package verdict

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/change"
	"ripple/engine/internal/query/impact"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Finding is one place that is broken, or may be.
type Finding struct {
	Path      string
	Line, Col int
	Length    int       // of what is wrong there, in bytes
	Owner     index.Ref // the symbol around it, or else its file
	Why       string
	Because   index.Ref // the changed symbol or file

	IsBroken  bool
	ByChecker bool // the language's own tools report it too
}

// A Verdict is the judgement of a change.
type Verdict struct {
	Broken, Suspect []Finding // by place
	Gaps            []string  // why something could not be judged
}

// Alarms returns the places of the findings, from which the search for tests starts too.
func (v *Verdict) Alarms() (alarms []change.Alarm) {
	for _, f := range slices.Concat(v.Broken, v.Suspect) {
		alarms = append(alarms, change.Alarm{Owner: f.Owner, Because: f.Because, MayNotLoad: f.IsBroken || f.ByChecker})
	}
	return slices.Compact(alarms)
}

// A Checker returns the errors in some files of a snapshot, by path. A file that it cannot judge has no entry.
type Checker func(context.Context, *workspace.Snapshot, []string) (map[string][]analysis.Error, error)

// A judge gathers the findings.
type judge struct {
	view   *indexed.View
	g      *index.Graph
	change *change.Set
	users  *impact.Result // the direct ones
	keys   *keys.Table

	ended   map[string][]ended // by the word of the name
	checked map[string]bool    // the files whose errors are known
	misread map[string]bool    // see [judge.isMisread]
	unfound map[index.Ref]bool // the names that the checker did not find before the change, each in its file
	ambient map[string]bool    // see [judge.isAmbient]
	files   map[string]*file
	found   []Finding
	gaps    []string
	err     error
}

// Of judges a change.
func Of(ctx context.Context, v *indexed.View, c *change.Set, checker Checker) (*Verdict, error) {
	if c.Before == nil || v.Indexing || c.Indexing {
		return new(Verdict), nil
	}
	j := &judge{
		view: v, g: v.Graph, change: c, users: impact.Direct(v.Graph, v.Snapshot.Languages, c), keys: keys.Of(v),
		checked: map[string]bool{}, misread: map[string]bool{}, files: map[string]*file{},
		unfound: map[index.Ref]bool{}, ambient: map[string]bool{},
	}
	j.ended = j.endedNames()
	if err := j.addErrors(ctx, checker); err != nil {
		return nil, err
	}
	j.addSyntaxFaults()
	j.addImports()
	j.addLostExports()
	j.addPrivateUses()
	j.addUnmetDuties()
	j.addCalls()
	j.addEndedNames()
	j.addLostDefinitions()
	j.addLostOptions()
	j.addLostImports()
	j.addLostFiles()
	j.addLostViews()
	j.addLostRoutes()
	j.addLostTranslations()
	j.addLostSchemas()
	j.addLostContext()
	return j.verdict(), cmp.Or(j.err, j.keys.Err())
}

// verdict keeps one finding for each line and cause: the first that is broken, or else the first.
func (j *judge) verdict() *Verdict {
	type key struct {
		path    string
		line    int
		because index.Ref
	}
	v := &Verdict{Gaps: j.gaps}
	seen := map[key]bool{}
	places := map[Finding]bool{}
	for _, wanted := range []bool{true, false} {
		for _, f := range j.found {
			k, place := key{f.Path, f.Line, f.Because}, Finding{Path: f.Path, Line: f.Line, Col: f.Col}
			if f.IsBroken != wanted || seen[k] || places[place] {
				continue
			}
			seen[k], places[place] = true, true
			if f.IsBroken {
				v.Broken = append(v.Broken, f)
			} else {
				v.Suspect = append(v.Suspect, f)
			}
		}
	}
	for _, list := range [][]Finding{v.Broken, v.Suspect} {
		slices.SortStableFunc(list, func(a, b Finding) int {
			return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Col-b.Col)
		})
	}
	return v
}

// A file is one of the project's, as it is now.
type file struct {
	*source.Text
	path     string
	id       index.Optional // unless it is not indexed
	facts    *index.File    // likewise
	language lang.Language
	owner    func(line int) index.ID

	document *syntax.Document // nil until it is needed
	oldLines map[string]bool  // nil unless it has changed

	templateCode map[int]map[int]bool // the offsets of the names in the code of each template, by its start
}

// file returns one, or nil if it cannot be read.
func (j *judge) file(path string) *file {
	if f, ok := j.files[path]; ok {
		return f
	}
	j.files[path] = nil
	entry, _ := j.view.Snapshot.Entry(path)
	text, err := j.view.Snapshot.Read(path)
	if err != nil {
		return nil
	}
	if entry.Hash != 0 && text.Hash != entry.Hash {
		j.err = cmp.Or(j.err, indexed.ErrMoved)
		return nil
	}
	f := &file{Text: text, path: path, templateCode: map[int]map[int]bool{}}
	if id, ok := j.g.Lookup(index.Ref{Path: path}); ok && j.g.Info(id).Hash == text.Hash {
		f.id, f.facts = index.Some(id), j.g.Facts(id)
		f.language, f.owner = j.view.Snapshot.Languages.OfSource(path), symbolid.Owners(j.g, id)
	}
	if changed, ok := j.change.File(path); ok {
		f.oldLines = map[string]bool{}
		for line := range strings.Lines(contentOf(changed.Old)) {
			f.oldLines[strings.TrimSpace(line)] = true
		}
	}
	j.files[path] = f
	return f
}

func contentOf(text *source.Text) string {
	if text == nil {
		return ""
	}
	return text.Content
}

// isNew reports whether the change has written the line at an offset.
func (f *file) isNew(offset int) bool {
	return f.oldLines != nil && !f.oldLines[strings.TrimSpace(f.lineAt(offset))]
}

// hasNewLine reports whether the change has written any line between two offsets.
func (f *file) hasNewLine(start, end int) bool {
	first, _ := f.Position(start)
	last, _ := f.Position(min(end, len(f.Content)))
	for line := first; line <= last; line++ {
		if f.isNew(f.LineStart(line)) {
			return true
		}
	}
	return false
}

func (f *file) lineAt(offset int) string {
	line, _ := f.Position(offset)
	return f.Line(line)
}

func (f *file) offsetOf(line, col int) int { return min(f.LineStart(line)+col-1, len(f.Content)) }

func (j *judge) syntaxOf(f *file) *syntax.Document {
	if f.document == nil {
		f.document = j.view.Snapshot.Languages.Read(f.path, f.Text)
	}
	return f.document
}

// ownerAt returns the symbol around an offset, or else the file.
func (j *judge) ownerAt(f *file, offset int) index.Ref {
	if f.owner == nil {
		return index.Ref{Path: f.path}
	}
	line, _ := f.Position(offset)
	return j.g.Ref(f.owner(line))
}

// add completes a finding with its place.
func (j *judge) add(f *file, span index.Span, finding Finding) {
	finding.Path, finding.Length, finding.Owner = f.path, span.End-span.Start, j.ownerAt(f, span.Start)
	finding.Line, finding.Col = f.Position(span.Start)
	j.found = append(j.found, finding)
}

// addBroken adds a place that a change to a file has broken.
func (j *judge) addBroken(f *file, span index.Span, why, changed string) {
	j.add(f, span, Finding{Why: why, Because: index.Ref{Path: changed}, IsBroken: true})
}

// lastWord returns that of a text, or "" if it has none.
func lastWord(text string) (last string) {
	for _, word := range words.All(text) {
		last = word
	}
	return last
}

func spanOf(offset int, text string) index.Span {
	return index.Span{Start: offset, End: offset + len(text)}
}

// isCompiled reports whether a file's build fails for any error of types.
func isCompiled(f *file) bool {
	return f.language != nil && f.language.Checks().IsCompiled != nil && f.language.Checks().IsCompiled(f.path)
}
