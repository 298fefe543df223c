package gitview

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/project/credential"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// A Search is the lines that match a pattern, in git's order.
type Search struct {
	Repo    string   `json:"repo"`
	Total   int      `json:"total"`
	Matches []Match  `json:"matches"`
	Notes   []string `json:"notes,omitempty"`

	// Partial is set if a note names a gap, and not just what is left out on purpose.
	Partial bool `json:"-"`

	inSource bool
}

// A Match is one line.
type Match struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Symbol string `json:"symbol"`

	file string // the path as it is, neither masked nor made UTF-8
}

// maxLine is the length in bytes beyond which a line is cut around its match.
const maxLine = 400

// NewSearch finds a pattern in the tracked files under a path, which may be a glob,
// and keeps the first matches. Each belongs to its file until [Search.Place].
//
// Whether a line is found, or a file is named, never depends on a secret: a caller
// could otherwise spell one out, a letter at a time.
func NewSearch(
	ctx context.Context, w *workspace.Workspace, repo git.Repo, pattern git.Pattern, path string, limit int,
) (*Search, error) {
	s := &Search{Repo: mask(repo.Dir), Matches: []Match{}}
	glob, tracked, err := s.survey(ctx, repo, path)
	if err != nil {
		return nil, err
	}
	lines, err := repo.Grep(ctx, pattern, glob)
	if err != nil {
		return nil, err
	}
	snapshot, err := w.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	misread, err := misreadByGit(ctx, snapshot, repo, glob, tracked)
	if err != nil {
		return nil, err
	}
	found := map[string][]git.Line{}
	for _, l := range lines {
		found[l.Path] = append(found[l.Path], l)
	}
	finder := newFinder(pattern)
	if finder.expression == nil {
		s.note("matches may be missing, as the pattern goes beyond POSIX and git cannot read the text of", misread)
		s.Partial = len(misread) > 0
		misread = nil
	}
	for _, file := range misread {
		found[file] = nil
	}
	var unread, masked, lossy []string
	for _, file := range slices.Sorted(maps.Keys(found)) {
		if ctx.Err() != nil {
			break
		}
		visible, isLossy, ok := visibleLines(w, snapshot, file, found[file], finder)
		if !ok {
			unread = append(unread, file)
		}
		if isLossy && len(visible) > 0 && len(s.Matches) < limit {
			lossy = append(lossy, file)
		}
		s.Total += len(visible)
		for _, l := range visible[:min(len(visible), limit-len(s.Matches))] {
			s.Matches = append(s.Matches, Match{mask(file), l.Number, finder.clip(l.Text), mask("./" + file), file})
			s.inSource = s.inSource || snapshot.RoleOf(file) == workspace.Source
			if marker.MatchString(l.Text) {
				masked = append(masked, fmt.Sprintf("%s:%d", file, l.Number))
			}
		}
	}
	s.note("secrets are masked in", masked)
	if len(lossy) > 0 {
		s.Notes = append(s.Notes, mask(prose.Some(lossy, 10)+": "+source.LossyNote))
	}
	s.note("left out, as unreadable, too large or not the same on the disk:", unread)
	s.Partial = s.Partial || len(unread) > 0
	return s, ctx.Err()
}

// survey checks the path to search, notes what in it is passed over, and returns it
// as git takes it, with its files.
func (s *Search) survey(ctx context.Context, repo git.Repo, path string) (glob string, files []string, err error) {
	glob = symbolid.Path(repo.Dir, path)
	if leadsOut(repo.Dir, filepath.FromSlash(glob)) {
		return "", nil, fmt.Errorf("%s is outside the project %s: to search another project, name it with --repo DIR or repo, and allow it with --allow DIR", path, repo.Dir)
	}
	files, submodules, err := repo.Tracked(ctx, glob)
	if err == nil && glob != "." && len(files)+len(submodules) == 0 {
		return "", nil, fmt.Errorf("git tracks no file at %q: give a file, a folder or a glob such as *.go, from the root of %s", path, repo.Dir)
	}
	isOrdinary := func(file string) bool { return !credential.Is(filepath.Join(repo.Dir, file)) }
	s.note("credential files are not searched:", slices.DeleteFunc(slices.Clone(files), isOrdinary))
	s.note("submodules are searched only when named as the repository:", submodules)
	return glob, files, err
}

// misreadByGit returns the files in which git grep does not see the text that is on the
// disk: those in another encoding, those that it assumes to be unchanged, and those that it
// cannot read and passes over in silence.
func misreadByGit(
	ctx context.Context, snapshot *workspace.Snapshot, repo git.Repo, glob string, tracked []string,
) ([]string, error) {
	assumed, err := repo.Assumed(ctx, glob)
	return slices.DeleteFunc(tracked, func(file string) bool {
		entry, present := snapshot.Entry(file)
		if present && entry.Role == workspace.Other && snapshot.Settings.Encoding != "" {
			text, err := snapshot.Read(file)
			entry.Recoded = err == nil && text.Recoded
		}
		_, isAssumed := slices.BinarySearch(assumed, file)
		omission, _ := snapshot.Omission(file)
		return !omission.Gap && (!present || !entry.Recoded && !isAssumed && (entry.Problem == "" || entry.Minified()))
	}), err
}

// leadsOut reports whether a path leaves a root at any step, so that the answer does
// not tell what exists beyond a link.
func leadsOut(root, path string) bool {
	if !filepath.IsLocal(path) {
		return true
	}
	for ; path != "."; path = filepath.Dir(path) {
		target, err := filepath.EvalSymlinks(filepath.Join(root, path))
		if err == nil && !workspace.Within(root, target) {
			return true
		}
	}
	return false
}

func (s *Search) note(sentence string, names []string) {
	if len(names) > 0 {
		s.Notes = append(s.Notes, mask(sentence+" "+prose.Some(names, 10)))
	}
}

// visibleLines returns the matches in one file that may be shown, masked. Given no
// lines, it finds them itself. It reports false if the file cannot be read as git read it.
func visibleLines(
	w *workspace.Workspace, snapshot *workspace.Snapshot, file string, lines []git.Line, f finder,
) (visible []git.Line, lossy, ok bool) {
	path := filepath.Join(w.Root(), file)
	// Git follows a tracked folder that has become a link, wherever it leads.
	target, err := filepath.EvalSymlinks(path)
	isLink := err == nil && !strings.EqualFold(target, path)
	if credential.Is(path) || isLink || os.IsNotExist(err) {
		return nil, false, true
	}
	data, err := w.ReadBytes(file)
	if err != nil {
		return nil, false, false
	}
	decoded, err := snapshot.Decode(data)
	if err != nil { // It is binary, though git may have found lines in it.
		decoded = source.New("")
	}
	content := string(data)
	if lines == nil || decoded.Recoded && f.expression != nil {
		content = decoded.Content
		lines = f.grep(decoded)
	}
	before := strings.Split(content, "\n")
	after := before
	isSource := snapshot.Languages.IsSource(file) || snapshot.Languages.IsScript(content)
	isTracked := func() bool { return true } // no others are searched
	// A key is known only by its first line, so the whole file is masked.
	if text, changed := redact.MaskFile(file, content, isSource, isTracked); len(changed) > 0 {
		after = strings.Split(text, "\n")
	}
	for _, l := range lines {
		if l.Number > len(before) || before[l.Number-1] != l.Text {
			return nil, false, false
		}
		if text := after[l.Number-1]; text == l.Text || f.matchesBesideMasks(text) {
			l.Text = strings.ToValidUTF8(strings.TrimSuffix(text, "\r"), "\uFFFD")
			visible = append(visible, l)
		}
	}
	return visible, decoded.Lossy, true
}

// InSource reports whether any match is in a file that is indexed.
func (s *Search) InSource() bool { return s.inSource }

// Place returns the search with each match given to the symbol around it.
func (s *Search) Place(g *index.Graph) *Search {
	placed := *s
	placed.Matches = slices.Clone(s.Matches)
	placed.Notes = slices.Clip(s.Notes)
	var pending []string
	var owner func(line int) index.ID
	for i, m := range s.Matches {
		if file, ok := g.Lookup(index.Ref{Path: m.file}); ok {
			if i == 0 || s.Matches[i-1].file != m.file {
				owner = symbolid.Owners(g, file)
			}
			placed.Matches[i].Symbol = mask(g.Ref(owner(m.Line)).String())
			if g.Info(file).Pending {
				pending = append(pending, m.Path)
			}
		}
	}
	placed.note("not yet analysed, so symbols may be missing (ask again, or run `ripple doctor`):", slices.Compact(pending))
	placed.Partial = s.Partial || len(pending) > 0
	return &placed
}

func (s *Search) String() string {
	var b strings.Builder
	shown := ""
	if len(s.Matches) < s.Total {
		shown = fmt.Sprintf("; the first %d", len(s.Matches))
	}
	b.WriteString(line("%s in the tracked files of %s%s", prose.Count(s.Total, "matching line"), s.Repo, shown))
	for _, note := range s.Notes {
		b.WriteString(line("note: %s", note))
	}
	for i, m := range s.Matches {
		if i == 0 || m.Symbol != s.Matches[i-1].Symbol {
			b.WriteString(line("%s", m.Symbol))
		}
		b.WriteString(line("  %s:%d:%s", m.Path, m.Line, m.Text))
	}
	return b.String()
}
