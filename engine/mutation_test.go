package engine

// This file breaks every project of the test data at random, and asks each question about that.

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/engine/internal/query/report"
	"ripple/index"
)

var (
	mutationSeed   = flag.Uint64("mutation-seed", 1, "of the edits in TestEveryQuestionIsAnswered")
	mutationStride = flag.Uint64("mutation-stride", 3, "edit one project in this many")
	mutationRounds = flag.Int("mutation-rounds", 1, "how often it edits each project")
)

// quickServers leaves the languages whose servers are slow to start to be read from syntax.
const quickServers = "[servers]\npython = 'ty'\njava = 'none'\nkotlin = 'none'\nrust = 'none'\n"

// testProjects returns the files of every project in the test data, by its name.
func testProjects(t *testing.T) map[string]map[string]string {
	projects := map[string]map[string]string{}
	for _, root := range []string{"../testdata", "internal/analyze/serverfacts/testdata"} {
		err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
			if ext := filepath.Ext(name); err != nil || entry.IsDir() || ext != ".txt" && ext != ".txtar" {
				return err
			}
			archive, err := txtar.ParseFile(name)
			if err != nil {
				return err
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				if !strings.HasPrefix(file.Name, "after/") && !strings.Contains(file.Name, "$") {
					files[strings.TrimPrefix(file.Name, "repo/")] = string(file.Data)
				}
			}
			if len(files) > 0 {
				projects[filepath.Base(filepath.Dir(name))+"/"+entry.Name()] = files
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return projects
}

// A declaration is one symbol's, in the text of its file.
type declaration struct {
	ref index.Ref
	index.Decl
}

func (s *sandbox) declarations(e *Engine, files map[string]string) (all []declaration) {
	_, err := e.ask(s.Context(), Request{}, nil, func(q *query) (Answer, error) {
		for file := range q.view.Graph.Files() {
			if text, err := q.view.Snapshot.Read(file.Path); err != nil || text.Content != files[file.Path] {
				continue // its offsets are not those of the file as it is saved
			}
			for _, symbol := range q.view.Graph.Facts(file.ID).Symbols[1:] {
				all = append(all, declaration{index.Ref{Path: file.Path, Name: symbol.Name}, symbol.Decls[0]})
			}
		}
		return Answer{}, nil
	})
	s.must(err)
	return all
}

// mutate renames, deletes, moves or re-signs a declaration. It returns the new texts, of which "" removes a file.
func mutate(random *rand.Rand, d declaration, text string) map[string]string {
	without := text[:d.Start] + text[d.End:]
	other := path.Join(path.Dir(d.ref.Path), "moved_"+path.Base(d.ref.Path))
	switch random.IntN(7) {
	case 0:
		return map[string]string{d.ref.Path: without}
	case 1:
		return map[string]string{d.ref.Path: without, other: text}
	case 2:
		return map[string]string{d.ref.Path: "", other: text}
	case 3, 4:
		if open := strings.IndexByte(text[d.Name:max(d.Name, d.Body)], '('); open >= 0 {
			at := d.Name + open + 1
			return map[string]string{d.ref.Path: text[:at] + "extra, " + text[at:]}
		}
	}
	return map[string]string{d.ref.Path: text[:d.Name] + "renamed" + text[d.Name:]}
}

func TestEveryQuestionIsAnsweredAfterAnyEdit(t *testing.T) {
	servertest.Need(t, "python", "ty")
	projects := testProjects(t)
	if len(projects) < 100 {
		t.Fatalf("only %d projects were found", len(projects))
	}
	for _, name := range slices.Sorted(maps.Keys(projects)) {
		files, hash := projects[name], fnv.New64()
		hash.Write([]byte(name))
		if (hash.Sum64()+*mutationSeed)%*mutationStride != 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(*mutationSeed, hash.Sum64()))
			s := newSandbox(t, files)
			s.configure(quickServers)
			s.commit()
			e := s.open()
			declarations := s.declarations(e, files)
			for range min(*mutationRounds, len(declarations)) {
				edited := s.mutateSome(random, declarations, files)
				s.askEverything(e, edited)
				s.git("reset", "-q", "--hard")
				s.git("clean", "-qfd")
			}
		})
	}
}

// mutateSome edits one declaration in each of a few files, and returns those.
func (s *sandbox) mutateSome(random *rand.Rand, all []declaration, files map[string]string) (edited []declaration) {
	for range 3 {
		d := all[random.IntN(len(all))]
		if slices.ContainsFunc(edited, func(other declaration) bool { return other.ref.Path == d.ref.Path }) {
			continue
		}
		edited = append(edited, d)
		for name, text := range mutate(random, d, files[d.ref.Path]) {
			if s.Logf("%s:\n%s", name, text); text == "" {
				s.must(os.Remove(filepath.Join(s.dir, name)))
			} else {
				s.write(name, text)
			}
		}
	}
	return edited
}

// askEverything fails unless each question about the uncommitted changes is answered in each format.
func (s *sandbox) askEverything(e *Engine, edited []declaration) {
	ctx := s.Context()
	answered := func(a Answer, err error) string {
		if s.Helper(); err != nil {
			s.Error(err)
		}
		return a.Text
	}
	// One that names a symbol may be refused, as that may be gone.
	survived := func(_ Answer, err error) {
		if s.Helper(); err != nil && strings.Contains(err.Error(), "a bug in ripple") {
			s.Error(err)
		}
	}
	for _, format := range []Format{FormatText, FormatMarkdown, FormatMermaid, FormatHTML, FormatCommands} {
		answered(e.Impact(ctx, ImpactOptions{Format: format, Sites: true, Tests: true}))
	}
	answered(e.Impact(ctx, ImpactOptions{Tree: true, Depth: 1}))
	s.checkSites(answered(e.Impact(ctx, ImpactOptions{Format: FormatJSON, Sites: true, Tests: true, Limit: 1000})))
	for _, budget := range []int{150, 400, 8000} {
		survived(e.Context(ctx, ContextOptions{MaxTokens: budget}))
		survived(e.Explain(ctx, ContextOptions{MaxTokens: budget, Task: edited[0].ref.Name}))
	}
	answered(e.Pack(ctx, PackOptions{}))
	for _, format := range []Format{FormatText, FormatJSON} {
		answered(e.Semdiff(ctx, SurveyOptions{Output: Output{Format: format}}))
		answered(e.Unused(ctx, UnusedOptions{Format: format}))
		answered(e.Routes(ctx, RoutesOptions{Format: format}))
		answered(e.Map(ctx, MapOptions{Format: format}))
		answered(e.Find(ctx, FindOptions{Query: "renamed " + words.Of(edited[0].ref.Member()), Format: format}))
	}
	answered(e.Digest(ctx, SurveyOptions{}))
	for _, d := range edited {
		id, file := d.ref.String(), "./"+d.ref.Path
		for _, format := range []Format{FormatText, FormatJSON, FormatHTML} {
			survived(e.Impact(ctx, ImpactOptions{Symbols: []string{id}, Sites: true, Tests: true, Format: format}))
			survived(e.Calls(ctx, CallsOptions{Symbol: file, Format: format}))
			survived(e.Path(ctx, PathOptions{Start: file, End: "./" + edited[0].ref.Path, Format: format}))
		}
		survived(e.Context(ctx, ContextOptions{Symbols: []string{id}, MaxTokens: 200}))
		_, err := e.Lenses(ctx, LensOptions{File: filepath.Join(s.dir, d.ref.Path)})
		survived(Answer{}, err)
		_, err = e.Places(ctx, PlacesOptions{Symbol: id, Limit: 100})
		survived(Answer{}, err)
	}
}

// checkSites fails unless every site of an impact is a place in today's files.
func (s *sandbox) checkSites(answer string) {
	var r report.Impact
	s.must(json.Unmarshal([]byte(answer), &r))
	var places []string
	for _, entry := range r.Impacted {
		places = append(places, entry.Sites...)
	}
	for _, site := range r.Sites {
		places = append(places, site.Place)
	}
	for _, place := range places {
		var line, col int
		name, position, _ := strings.Cut(place, ":")
		_, err := fmt.Sscanf(position, "%d:%d", &line, &col)
		s.must(err)
		data, err := os.ReadFile(filepath.Join(s.dir, name))
		if lines := strings.Split(string(data), "\n"); err != nil || line > len(lines) || col > len(lines[line-1])+1 {
			s.Errorf("there is no %s", place)
		}
	}
}
