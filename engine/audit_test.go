package engine

import (
	"flag"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/servers/servertest"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

var (
	auditRepo    = flag.String("audit", "", "the repository that TestAudit takes, in place of those of testdata")
	auditServer  = flag.String("audit-server", "", "a line of the settings' servers table, such as python='ty'")
	auditSymbols = flag.Int("audit-symbols", 200, "how many of a project's symbols TestAudit takes")
)

// TestAudit requires that each occurrence of a symbol's name is listed among its sites,
// or is shown to be something else.
func TestAudit(t *testing.T) {
	if *auditRepo != "" {
		withAndWithoutServers(t, func(t *testing.T) { audit(&sandbox{TB: t, dir: *auditRepo}) })
		return
	}
	for _, name := range []string{"alone/keys", "commonjs", "exports", "python", "typescript"} {
		t.Run(name, func(t *testing.T) {
			archive, err := txtar.ParseFile("internal/analyze/serverfacts/testdata/" + name + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			s := newSandbox(t, files)
			withAndWithoutServers(t, func(t *testing.T) { audit(&sandbox{TB: t, dir: s.dir}) })
		})
	}
}

// withAndWithoutServers runs a test twice, each time in a RIPPLE_HOME of its own.
func withAndWithoutServers(t *testing.T, test func(*testing.T)) {
	t.Run("servers", func(t *testing.T) {
		servertest.Need(t, "python", "")
		servertest.Need(t, "typescript", "")
		t.Setenv("RIPPLE_HOME", t.TempDir())
		(&sandbox{TB: t}).configure("[servers]\n" + *auditServer)
		test(t)
	})
	t.Run("syntax", func(t *testing.T) {
		t.Setenv("RIPPLE_HOME", t.TempDir())
		(&sandbox{TB: t}).configure("[servers]\npython = 'none'\ntypescript = 'none'\n")
		test(t)
	})
}

func audit(s *sandbox) {
	e := s.open()
	withAuditor(s, e, func(a *auditor) {
		symbols := a.sample(*auditSymbols)
		counts := map[string]int{"symbols": len(symbols)}
		for _, symbol := range symbols {
			rest, total := unlisted(s, e, symbol)
			counts["listed"] += total - len(rest)
			for _, at := range rest {
				verdict := a.account(symbol, at)
				counts[verdict]++
				if verdict == unaccounted {
					s.Errorf("%s is unaccounted for at %s: %.120s", symbol, at, a.lineAt(at))
				}
			}
		}
		if counts["listed"] == 0 {
			s.Error("nothing is listed")
		}
		s.Log(counts)
	})
}

// The audit has no excuse for a use, nor for what may be one, if an answer should leave it out.
func TestAuditExcusesOnlyWhatIsShown(t *testing.T) {
	lines := []struct{ code, verdict string }{
		{"export class Bag { delete() {} }", "declaration"},
		{"export class Box { delete() {} }", "declaration"},
		{"export function a(bag: Bag) { bag.delete() }", unaccounted},
		{"export function b(bag: any) { bag.delete() }", unaccounted},
		{"export function c(take: any) { take({ delete: 1 }) }", unaccounted},
		{"export function d(bag: any) { const { delete: drop } = bag }", unaccounted},
		{"export const e = 'delete'", unaccounted},
		{"export function f(box: Box) { box.delete() }", "use of another symbol"},
		{"export function g(seen: Set<string>) { seen.delete('') }", "resolved to no symbol"},
		{"export function h(bag: any) { delete bag.x }", "keyword"},
		{"export function i(bag: { delete: number }) {}", "local"},
		{"export const j = <p>delete it</p>", "prose"},
		{"// delete", "comment"},
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.code + "\n")
	}
	dir := newSandbox(t, map[string]string{"bag.tsx": text.String()}).dir
	withAndWithoutServers(t, func(t *testing.T) {
		s, symbol := &sandbox{TB: t, dir: dir}, index.Ref{Path: "bag.tsx", Name: "Bag.delete"}
		all := occurrences(s, symbol)
		if len(all) != len(lines) {
			t.Fatalf("found the name at %v", all)
		}
		withAuditor(s, s.open(), func(a *auditor) {
			for i, at := range all {
				if verdict := a.account(symbol, at); verdict != lines[i].verdict {
					t.Errorf("%s: got %q, want %q", lines[i].code, verdict, lines[i].verdict)
				}
			}
		})
	})
}

const unaccounted = "UNACCOUNTED"

// An auditor says what an occurrence of a name is shown to be.
type auditor struct {
	*indexed.View
	files map[string]*auditedFile
}

// An auditedFile is a source file, with all that is known of its words.
type auditedFile struct {
	*syntax.Document
	facts  *index.File
	others []int // see outline.Memo
}

func withAuditor(s *sandbox, e *Engine, work func(*auditor)) {
	_, err := e.ask(s.Context(), Request{}, nil, func(q *query) (Answer, error) {
		work(&auditor{q.view, map[string]*auditedFile{}})
		return Answer{}, nil
	})
	s.must(err)
}

// sample returns some of the project's symbols, at random but always the same. Of
// those with one name, it takes one member and one that is none.
func (a *auditor) sample(size int) []index.Ref {
	var symbols []index.Ref
	for file := range a.Graph.Files() {
		for _, symbol := range a.Graph.Facts(file.ID).Symbols[1:] {
			if ref := (index.Ref{Path: file.Path, Name: symbol.Name}); words.Of(ref.Member()) != "" {
				symbols = append(symbols, ref)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(symbols), func(i, j int) { symbols[i], symbols[j] = symbols[j], symbols[i] })
	type spelling struct {
		name     string
		isMember bool
	}
	taken := map[spelling]bool{}
	symbols = slices.DeleteFunc(symbols, func(ref index.Ref) bool {
		key := spelling{ref.Member(), isMemberRef(ref)}
		isTaken := taken[key]
		taken[key] = true
		return isTaken
	})
	return symbols[:min(size, len(symbols))]
}

func (a *auditor) lineAt(at place) string {
	text, err := a.Snapshot.Read(at.path)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(text.Line(at.line))
}

// source returns a source file, or nil for any other.
func (a *auditor) source(file string) *auditedFile {
	id, isSource := a.Graph.Lookup(index.Ref{Path: file})
	if isSource && a.files[file] == nil {
		if text, err := a.Snapshot.Read(file); err == nil {
			facts := a.Graph.Facts(id)
			a.files[file] = &auditedFile{a.Snapshot.Languages.Read(file, text), facts, outline.OthersIn(facts)}
		}
	}
	return a.files[file]
}

// account returns why an occurrence of a symbol's name is no use of it.
func (a *auditor) account(symbol index.Ref, at place) string {
	f := a.source(at.path)
	if f == nil {
		return a.accountInText(at)
	}
	offset := f.Text.LineStart(at.line) + at.col - 1
	language := a.Snapshot.Languages.OfSource(symbol.Path)
	canUse := a.Snapshot.Languages.OfSource(at.path) == language || language.Info().IsUsedBy(path.Ext(at.path))
	_, inComment := syntax.SpanAt(f.facts.Comments, offset)
	_, inString := syntax.SpanAt(f.facts.Strings, offset)
	mention := slices.IndexFunc(f.Mentions, func(m syntax.Mention) bool {
		return m.Offset <= offset && offset < m.Offset+len(m.Name) && m.Place != syntax.Quoted
	})
	switch {
	case inComment:
		return "comment"
	case f.declares(offset):
		return "declaration"
	case !inString && !canUse:
		return "code of another language"
	case mention >= 0:
		return f.accountForMention(symbol, mention)
	}
	return f.accountForWord(offset)
}

func (a *auditor) accountInText(at place) string {
	switch line := a.lineAt(at); {
	case !lang.MayNameSymbols(at.path):
		return "file of prose, data or locks"
	case path.Base(at.path) == ".gitignore":
		return "pattern of file names"
	case strings.HasPrefix(line, "# "), strings.HasPrefix(line, "// "):
		return "comment"
	}
	return unaccounted
}

// declares reports whether the word at an offset, with any sigil, is the name in a symbol's declaration.
func (f *auditedFile) declares(offset int) bool {
	return slices.ContainsFunc(f.facts.Symbols[1:], func(s index.Symbol) bool {
		return slices.ContainsFunc(s.Decls, func(d index.Decl) bool {
			return d.Name == offset || d.Name == offset-1 && strings.ContainsAny(f.Text.Content[d.Name:offset], `$#'"`)
		})
	})
}

// accountForWord goes by the grammar, for a word that is no mention.
func (f *auditedFile) accountForWord(offset int) string {
	for _, w := range f.WordsIn(syntax.Span{Start: offset, End: offset + 1}) {
		switch w.Class {
		case syntax.Keyword:
			return "keyword"
		case syntax.Prose:
			return "prose"
		}
	}
	return unaccounted
}

func (f *auditedFile) accountForMention(symbol index.Ref, i int) string {
	m := &f.Mentions[i]
	holder, _ := syntax.Split(symbol.Name)
	isMember := holder != ""
	meant := f.meantAt(m)
	switch {
	case slices.Contains(meant, symbol):
		return unaccounted
	case m.Place == syntax.Module:
		return "module"
	case m.Place == syntax.Own:
		return "the class of its method"
	case m.Scope.Local:
		return "local"
	case m.Name != symbol.Member():
		return "part of another name"
	case isMember && m.Place == syntax.Key && m.Scope.InFile && !slices.ContainsFunc(meant, isMemberRef):
		return unaccounted // the a of {a} is a key too
	case slices.Contains(f.others, i):
		return "resolved to no symbol"
	case len(meant) > 0:
		return "use of another symbol"
	case isMember && m.Place == syntax.Bare && f.isTopLevel(m):
		return "bare name, for a member"
	case !isMember && m.Place == syntax.Key && !m.Scope.InFile && !m.TakesMember():
		return "key, for what is no member"
	case m.Place == syntax.Key && m.Receiver.Name != "" && !strings.HasSuffix(holder, m.Receiver.Name):
		return "key of another type"
	}
	return unaccounted
}

// isTopLevel reports whether a bare name is an import, or else is declared nowhere in the file.
func (f *auditedFile) isTopLevel(m *syntax.Mention) bool {
	isBound := slices.ContainsFunc(f.Bindings, func(b syntax.Binding) bool { return b.Name == m.Name })
	return m.Kind == index.Import || m.Scope.TopLevel && (isBound || !m.Scope.InFile)
}

func isMemberRef(ref index.Ref) bool { return ref.Name != ref.Member() }

// meantAt returns the symbols that a mention is resolved to.
func (f *auditedFile) meantAt(m *syntax.Mention) (meant []index.Ref) {
	line, col := f.Text.Position(m.Offset)
	for _, use := range f.facts.Uses {
		if use.Line == line && use.Col == col && !use.To.IsOutside() && use.Kind&index.Unwritten == 0 {
			meant = append(meant, use.To)
		}
	}
	return meant
}
