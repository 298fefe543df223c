package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A dialect is how a language writes a top-level function, as formatters lay it
// out. Bench reads source by itself, so that no contender chooses the questions.
type dialect struct {
	name       string
	extensions []string
	header     *regexp.Regexp // matches a function's first line; its last group is the name
	opener     string         // ends that line, if the body begins on the next
	use        string         // a statement that uses the function %s
}

var dialects = []*dialect{
	{"Go", []string{".go"}, regexp.MustCompile(`^func (\w+)\(`), " {", "_ = %s"},
	{"Python", []string{".py"}, regexp.MustCompile(`^def (\w+)\(`), ":", "_ = %s"},
	{
		"TypeScript", []string{".ts", ".tsx", ".js", ".jsx", ".mjs"},
		regexp.MustCompile(`^(?:export )?(?:(?:async )?function (\w+)[(<]|const (\w+) = (?:async )?\(.*\).* => )`), " {", "void %s;",
	},
	{"C", []string{".c"}, regexp.MustCompile(`^(?:\w+[ *]+)+(\w+)\([^;]*\{`), " {", "(void)%s;"},
	{"Rust", []string{".rs"}, regexp.MustCompile(`^(?:pub(?:\(\w+\))? )?fn (\w+)[(<]`), " {", "let _ = %s;"},
	{"Java", []string{".java"}, regexp.MustCompile(`^(?:  |    |\t)(?:public |private )?static [\w<>\[\],.? ]+ (\w+)\(`), " {", "%s(null);"},
}

// aside matches the paths of files that are not a project's main code.
var aside = regexp.MustCompile(`(^|[/_.-])(tests?|testdata|spec|vendor|node_modules|examples?|benchmarks?|docs)[/_.-]|(^|/)[._][^_]`)

// A function is a top-level function, or in Java a static method.
type function struct {
	file, name   string
	line, column int    // of the name, from 1
	text         string // from its first line to the next function's
}

func (f function) id() string {
	if class, isMember := strings.CutSuffix(path.Base(f.file), ".java"); isMember {
		return "./" + f.file + ":" + class + "." + f.name
	}
	return "./" + f.file + ":" + f.name
}

// question returns a task that has the words of the function's name.
func (f function) question() string {
	words := regexp.MustCompile(`[A-Z]?[a-z]+`).FindAllString(f.name, -1)
	return "why does " + strings.ToLower(strings.Join(words, " ")) + " give the wrong result for an empty value?"
}

// An edit makes one function use another, in the same file.
type edit struct {
	user, used function
	text       string // of the whole file afterwards
}

// A subject is what every contender is asked about one repository.
type subject struct {
	name    string
	dialect *dialect
	files   int
	symbols []function
	edits   []edit

	lensFile, shortest string // the longest and shortest of the main files that declare a function
}

// mostMentioned is the number of functions from which the symbols are taken.
const mostMentioned = 50

// newSubject picks n symbols and up to 2n edits from the top-level functions of a
// repository's commonest language, among those whose name no other of them has.
//
// The symbols are evenly spaced among the 50 most mentioned, and begin with the
// first. The edits are in evenly spaced files, so that no cache has seen one.
func newSubject(ctx context.Context, name string, git *workbench, n int) (*subject, error) {
	listing, _, err := git.run(ctx, "ls-files", "-z")
	if err != nil {
		return nil, err
	}
	s := &subject{name: name}
	var files []string
	s.dialect, files = commonest(strings.Split(listing, "\x00"))
	s.files = len(files)

	texts := map[string]string{}
	for _, file := range files {
		if data, err := os.ReadFile(filepath.Join(git.repo, file)); err == nil {
			texts[file] = string(data)
		}
	}
	s.pick(files, texts, n)
	if len(s.symbols) == 0 {
		return nil, errors.New("it has no top-level function in Go, Python, TypeScript, JavaScript, C, Rust or Java")
	}
	return s, nil
}

// commonest returns the language with the most files, and those files.
func commonest(all []string) (*dialect, []string) {
	best := dialects[0]
	bestFiles := []string(nil)
	for _, d := range dialects {
		files := slices.DeleteFunc(slices.Clone(all), func(file string) bool {
			return !slices.Contains(d.extensions, path.Ext(file))
		})
		if len(files) > len(bestFiles) {
			best, bestFiles = d, files
		}
	}
	return best, bestFiles
}

func (s *subject) pick(files []string, texts map[string]string, n int) {
	mentions := map[string]int{}
	declared := map[string]int{}
	functions := map[string][]function{}
	for _, file := range files {
		for word := range strings.FieldsFuncSeq(texts[file], isBreak) {
			mentions[word]++
		}
		functions[file] = s.dialect.functions(file, texts[file])
		for _, f := range functions[file] {
			declared[f.name]++
		}
	}
	var candidates []function
	for _, file := range files {
		if aside.MatchString(file) || strings.Contains(texts[file], "//go:build") {
			continue
		}
		if len(functions[file]) > 0 {
			s.measure(file, texts)
		}
		unique := slices.DeleteFunc(functions[file], func(f function) bool {
			return declared[f.name] > 1 || f.name == "init" || f.name == "main" || f.name == "_"
		})
		candidates = append(candidates, unique...)
		if e, ok := s.dialect.firstEdit(texts[file], unique); ok {
			s.edits = append(s.edits, e)
		}
	}
	slices.SortStableFunc(candidates, func(a, b function) int {
		return cmp.Compare(mentions[b.name], mentions[a.name])
	})
	s.symbols = spaced(candidates[:min(len(candidates), mostMentioned)], n)
	s.edits = spaced(s.edits, len(editingRows)*n)
}

// editsOf returns a row's share of the edits, so that no cache has seen them.
func (s *subject) editsOf(r row) (edits []edit) {
	for i, e := range s.edits {
		if editingRows[i%len(editingRows)] == r {
			edits = append(edits, e)
		}
	}
	return edits
}

// measure keeps a file if it is the longest or the shortest so far.
func (s *subject) measure(file string, texts map[string]string) {
	if len(texts[file]) > len(texts[s.lensFile]) {
		s.lensFile = file
	}
	if s.shortest == "" || len(texts[file]) < len(texts[s.shortest]) {
		s.shortest = file
	}
}

func isBreak(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// spaced returns at most n evenly spaced items.
func spaced[T any](items []T, n int) []T {
	picked := make([]T, min(n, len(items)))
	for i := range picked {
		picked[i] = items[i*len(items)/len(picked)]
	}
	return picked
}

var indentation = regexp.MustCompile(`(?m)^(?:  +|\t+)`)

// functions returns the top-level functions of a file, in order.
func (d *dialect) functions(file, text string) []function {
	var found []function
	number, offset, start := 0, 0, 0
	level := indentation.FindString(text)
	for line := range strings.Lines(text) {
		number++
		isNested := len(indentation.FindString(line)) > len(level)
		if m := d.header.FindStringSubmatchIndex(line); m != nil && !isNested {
			m = slices.DeleteFunc(m, func(i int) bool { return i < 0 })
			from, to := m[len(m)-2], m[len(m)-1]
			found = append(found, function{file: file, name: line[from:to], line: number, column: from + 1})
			start = offset
		}
		offset += len(line)
		if len(found) > 0 {
			found[len(found)-1].text = text[start:offset]
		}
	}
	return found
}

// firstEdit returns an edit that makes a later function of a file use the first,
// as a new first statement. The first keeps its position.
func (d *dialect) firstEdit(text string, functions []function) (edit, bool) {
	if len(functions) < 2 {
		return edit{}, false
	}
	used := functions[0]
	for _, user := range functions[1:] {
		header, body, _ := strings.Cut(user.text, "\n")
		header = strings.TrimRight(header, "\r")
		body = strings.TrimLeft(body, "\r\n")
		if !strings.HasSuffix(header, d.opener) || strings.Count(header, "(") != strings.Count(header, ")") ||
			strings.HasSuffix(header, ": {") || strings.Contains(user.text, used.name) {
			continue
		}
		indent := body[:len(body)-len(strings.TrimLeft(body, " \t"))]
		use := indent + fmt.Sprintf(d.use, used.name) + "\n"
		lines := slices.Insert(slices.Collect(strings.Lines(text)), user.line, use)
		return edit{user, used, strings.Join(lines, "")}, true
	}
	return edit{}, false
}
