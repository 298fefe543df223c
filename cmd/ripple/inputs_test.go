package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// serverFor names the language whose server a file needs, by its extension.
var serverFor = map[string]string{
	".py": "python", ".ts": "typescript", ".tsx": "typescript", ".js": "typescript", ".rs": "rust", ".c": "c", ".cc": "c", ".java": "java",
}

// TestInputs runs the cases in testdata/inputs, whose README gives their form.
func TestInputs(t *testing.T) {
	names, _ := filepath.Glob("../../testdata/inputs/*/*.txt")
	if len(names) == 0 {
		t.Fatal("no inputs")
	}
	for _, name := range names {
		t.Run(filepath.Base(filepath.Dir(name))+"/"+strings.TrimSuffix(filepath.Base(name), ".txt"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			tryInput(t, archive)
		})
	}
}

func tryInput(t *testing.T, archive *txtar.Archive) {
	before := map[string]string{}
	after := map[string]string{}
	var removed []string
	for _, file := range archive.Files {
		if language := serverFor[path.Ext(file.Name)]; language != "" {
			needServer(t, language)
		}
		if name, isAfter := strings.CutPrefix(file.Name, "after/"); isAfter {
			after[name] = string(file.Data)
		} else if name == "removed" {
			removed = strings.Fields(string(file.Data))
		} else {
			before[name] = string(file.Data)
		}
	}
	p := newRepository(t, before)
	if err := writeFiles(p.dir, after); err != nil {
		t.Fatal(err)
	}
	for _, name := range removed {
		if err := os.Remove(filepath.Join(p.dir, name)); err != nil {
			t.Fatal(err)
		}
	}

	var answer impactAnswer
	var routes, question []string
	isHonest := false
	for line := range strings.Lines(string(archive.Comment)) {
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch verb {
		case "", "#":
		case "route":
			routes = append(routes, rest)
		case "honest":
			isHonest = true
		case "impact", "unused", "check":
			question = append([]string{verb}, arguments(rest)...)
			args := slices.Concat(question, []string{"--limit", "100000", "--format", "json"})
			output, _ := p.command(t, binary, args...).CombinedOutput() // --strict may fail it
			answer = readImpact(t, output)
			answer.isHonest = isHonest
		case "red":
			checkRed(t, p, p.output(t, binary, append(question, "--format", "commands")...))
		default:
			if !answer.holds(t, verb, rest) {
				t.Errorf("%s %s does not hold of\n%s", verb, rest, answer.text)
			}
		}
	}
	if routes != nil {
		checkRoutes(t, p.output(t, binary, "routes", "--format", "json"), routes)
	}
}

// newRepository returns a project whose files are its first commit.
func newRepository(t *testing.T, files map[string]string) project {
	p := newProject(t, files)
	p.output(t, "git", "init", "--quiet")
	p.output(t, "git", "add", ".")
	p.output(t, "git", "commit", "--quiet", "--allow-empty", "--message", "Start")
	return p
}

// checkRed requires a script to fail, and to pass once the edits are undone.
func checkRed(t *testing.T, p project, script string) {
	if _, err := exec.LookPath("pytest"); err != nil && strings.Contains(script, "pytest") {
		lack(t, "install pytest")
	}
	if output, err := p.command(t, "sh", "-c", script).CombinedOutput(); err == nil {
		t.Errorf("these commands pass with the edits:\n%s\n%s", script, output)
	}
	p.output(t, "sh", "-c", "git checkout --quiet . && git clean --quiet -fdx")
	p.output(t, "sh", "-c", script)
}

func checkRoutes(t *testing.T, output string, want []string) {
	var answer struct {
		Routes []struct {
			Route, Handler string
			Inline         bool
			Clients, Tests int
		}
	}
	if err := json.NewDecoder(strings.NewReader(output)).Decode(&answer); err != nil {
		t.Fatalf("%v in\n%s", err, output)
	}
	var got []string
	for _, r := range answer.Routes {
		if r.Inline {
			r.Handler = "inline"
		}
		got = append(got, fmt.Sprint(r.Route, " ", r.Handler, " ", r.Clients, r.Tests))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the routes are\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// arguments splits a line at the spaces outside double quotes.
func arguments(line string) (args []string) {
	for _, word := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(line, -1) {
		args = append(args, strings.Trim(word, `"`))
	}
	return args
}

// An impactAnswer holds the fields of an answer that the checks look at.
type impactAnswer struct {
	Symbols            []string
	Impacted, Possible []listedSymbol
	Tests              struct {
		Cases      []listedSymbol
		WholeSuite bool `json:"run_whole_suite"`
	}
	DirectUses json.RawMessage `json:"direct_uses"`
	Coverage   struct{ Complete bool }
	OpenEnds   []listedSymbol `json:"open_ends"`

	Broken, Suspect []struct{ Site string }

	Unused, Public, Unsure struct {
		Clusters []struct{ Symbols []listedSymbol }
	}

	text     string
	isHonest bool // it may admit what it does not know
}

type listedSymbol struct {
	ID, Role string
	Certain  bool
}

func readImpact(t *testing.T, output []byte) impactAnswer {
	answer := impactAnswer{text: string(output)}
	if err := json.NewDecoder(strings.NewReader(answer.text)).Decode(&answer); err != nil {
		t.Fatalf("%v in\n%s", err, output)
	}
	return answer
}

// holds reports whether one line of an input is true of the answer.
func (a impactAnswer) holds(t *testing.T, verb, subject string) bool {
	inside := regexp.MustCompile("^" + regexp.QuoteMeta(subject) + `([.:]|$)`).MatchString
	var impacted, possible, test, certain bool
	for _, s := range a.Impacted {
		impacted = impacted || inside(s.ID) && s.Role != "callee"
	}
	for _, s := range a.Possible {
		possible = possible || inside(s.ID)
	}
	for _, s := range a.Tests.Cases {
		test = test || inside(s.ID)
		certain = certain || inside(s.ID) && s.Certain
	}
	if a.isHonest {
		switch verb {
		case "want", "maybe":
			return impacted || test || possible || !a.Coverage.Complete
		case "test", "certain":
			verb = "safe"
		}
	}
	hasSubject := func(cluster struct{ Symbols []listedSymbol }) bool {
		return slices.ContainsFunc(cluster.Symbols, func(s listedSymbol) bool { return s.ID == subject })
	}
	isUnused := slices.ContainsFunc(a.Unused.Clusters, hasSubject)
	isDead := isUnused || slices.ContainsFunc(a.Public.Clusters, hasSubject)
	isAt := func(f struct{ Site string }) bool { return strings.HasPrefix(f.Site, subject+":") }
	result, known := map[string]bool{
		"want":      impacted || test,
		"possible":  possible,
		"maybe":     impacted || test || possible,
		"test":      test,
		"certain":   certain,
		"safe":      test || a.Tests.WholeSuite,
		"spared":    !test,
		"skipped":   !test && !a.Tests.WholeSuite,
		"reject":    !impacted && !certain,
		"unlisted":  !impacted && !certain && !possible,
		"changed":   slices.ContainsFunc(a.Symbols, inside),
		"same":      !slices.Contains(a.Symbols, subject),
		"site":      strings.Contains(string(a.DirectUses), subject+":"),
		"nosite":    !strings.Contains(string(a.DirectUses), subject+":"),
		"hidden":    !strings.Contains(a.text, subject),
		"complete":  a.Coverage.Complete,
		"gap":       !a.Coverage.Complete && strings.Contains(a.text, subject),
		"open":      slices.ContainsFunc(a.OpenEnds, func(s listedSymbol) bool { return s.ID == subject }),
		"broken":    slices.ContainsFunc(a.Broken, isAt),
		"fine":      !slices.ContainsFunc(a.Broken, isAt),
		"suspect":   slices.ContainsFunc(a.Suspect, isAt),
		"live":      !isDead,
		"dead":      isDead,
		"deletable": isUnused,
		"unsure":    slices.ContainsFunc(a.Unsure.Clusters, hasSubject),
	}[verb]
	if !known || a.text == "" {
		t.Fatalf("%q is no check, or follows no question", verb)
	}
	return result
}
