// Package page writes a part of the graph as one HTML page, which needs no server and no network.
//
// The page is a fixed script and style sheet around the graph as JSON. The script makes only
// text nodes of that, and a content security policy lets no other script run.
package page

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // for the parts of the page
	"encoding/base64"
	"encoding/json"
	"html"
	"slices"
	"strconv"
	"strings"

	"ripple/engine/internal/answer/coverage"
	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/prose"
	"ripple/index"
)

var (
	//go:embed page.html
	frame string
	//go:embed page.css
	style string
	//go:embed fold.js
	fold string
	//go:embed detail.js
	detail string
	//go:embed page.js
	script string
	//go:embed third_party/dagre.min.js
	library string
	//go:embed third_party/dagre.min.js.LEGAL.txt
	licence string
)

// maxLine bounds a line of code, in bytes.
const maxLine = 240

// A Page is symbols in columns, each linked to those that it is reached from.
type Page struct {
	Title    string   `json:"title"`
	Summary  string   `json:"summary"`
	Coverage string   `json:"coverage"`
	Gaps     []string `json:"gaps"`
	Notes    []string `json:"notes"`
	Columns  []string `json:"columns"` // their titles; the first holds what was asked about
	Nodes    []*Node  `json:"nodes"`   // the most important first

	Panels []Panel `json:"panels"`           // under the summary
	Chosen string  `json:"chosen,omitempty"` // the symbol to start at, if not the first
	Ranked bool    `json:"ranked,omitempty"` // cards keep the order of their symbols, though links then cross

	// Code holds the lines that may be shown, by path and number.
	Code map[string]map[int]string `json:"code"`

	reader   indexed.Reader
	byID     map[string]*Node
	withheld map[Site]bool // the single lines of which Code holds only the key
}

// A Panel is something to act on, in the head of the page.
type Panel struct {
	Title   string `json:"title"`
	IsAlarm bool   `json:"alarm,omitempty"`
	Warning string `json:"warning,omitempty"`
	Rows    []Row  `json:"rows,omitempty"`
}

// A Row is a line of a panel.
type Row struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"`
	Node    string `json:"node,omitempty"` // that a click chooses, if it is on the page
}

// A Node is one symbol.
type Node struct {
	ID       string   `json:"id"`
	Path     string   `json:"path"`
	Name     string   `json:"name"`
	Column   int      `json:"column"`
	Label    string   `json:"label,omitempty"`
	Test     bool     `json:"test,omitempty"`
	Broken   bool     `json:"broken,omitempty"`
	Unsure   bool     `json:"unsure,omitempty"` // it is only possible, whatever its links say
	Change   string   `json:"change,omitempty"` // its kind
	Diff     []string `json:"diff,omitempty"`   // the lines of its hunks
	Declared *Site    `json:"declared,omitempty"`
	Links    []Link   `json:"links,omitempty"` // the first leads back to what was asked about
}

// A Link ties a symbol to one that it is reached from.
type Link struct {
	To string `json:"to"`
	Evidence
	Remark string `json:"remark,omitempty"`
	Sites  []Site `json:"sites,omitempty"`
	More   int    `json:"more,omitempty"` // sites
}

// A Site is a line of code, with some around it.
type Site struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// New returns a page with no symbols yet.
func New(v *indexed.View, title, summary string, cov coverage.Coverage, notes []string) *Page {
	return &Page{
		Title: title, Summary: summary, Coverage: cov.Line(), Gaps: cov.Gaps, Notes: notes,
		Code: map[string]map[int]string{}, reader: indexed.Reader{View: v}, byID: map[string]*Node{},
		withheld: map[Site]bool{},
	}
}

// Node returns the node of a symbol's ID, and adds it in a column if it is new.
func (p *Page) Node(id string, column int) *Node {
	const maxHomeLines = 40
	if n := p.byID[id]; n != nil {
		return n
	}
	g := p.reader.View.Graph
	ref, symbol, declared := split(g, id)
	n := &Node{ID: id, Path: ref.Path, Name: ref.Name, Column: column}
	if declared && ref.Name != "" {
		decl := g.Symbol(symbol).Decls[0]
		last := 0
		if column == 0 {
			last = min(decl.EndLine, decl.NameLine+maxHomeLines)
		}
		n.Declared = new(p.site(ref.Path, decl.NameLine, decl.NameLine, max(last, decl.NameLine), 1))
	}
	p.Nodes = append(p.Nodes, n)
	p.byID[id] = n
	return n
}

// Has reports whether a symbol is on the page.
func (p *Page) Has(id string) bool { return p.byID[id] != nil }

// SetDiff gives a node the start of a diff, whose code must be masked.
func (n *Node) SetDiff(diff string) {
	const maxLines = 400
	lines := slices.Collect(strings.Lines(diff))
	for _, line := range lines[:min(len(lines), maxLines)] {
		n.Diff = append(n.Diff, prose.Printable(prose.Clip(strings.TrimRight(line, "\r\n"), maxLine)))
	}
	if more := len(lines) - maxLines; more > 0 {
		n.Diff = append(n.Diff, "@@ and "+prose.Count(more, "more line"))
	}
}

// split takes an ID apart. Both a path and a name may hold colons, so the graph is asked.
func split(g *index.Graph, id string) (_ index.Ref, _ index.ID, declared bool) {
	text, inProject := strings.CutPrefix(id, "./")
	if !inProject {
		return index.Ref{Name: id}, 0, false
	}
	for end := len(text); end > 0; end = strings.LastIndexByte(text[:end], ':') {
		ref := index.Ref{Path: text[:end], Name: strings.TrimPrefix(text[end:], ":")}
		if symbol, ok := g.Lookup(ref); ok {
			return ref, symbol, true
		}
	}
	path, name, _ := strings.Cut(text, ":")
	return index.Ref{Path: path, Name: name}, 0, false
}

// Link returns a link with the code of some places, each spelled path:line:column, out of a total.
func (p *Page) Link(to string, evidence Evidence, remark string, places []string, total int) Link {
	const maxSites = 20
	link := Link{To: to, Evidence: evidence, Remark: strings.TrimSpace(remark), More: total}
	for _, place := range places[:min(len(places), maxSites)] {
		place, col := cutNumber(place)
		path, line := cutNumber(place)
		if n := len(link.Sites) - 1; n < 0 || link.Sites[n].Line != line || link.Sites[n].Path != path {
			link.Sites = append(link.Sites, p.use(evidence.Grade, path, line, col))
		}
		link.More--
	}
	return link
}

// use keeps the lines around a use, or only its key where they may hold a secret.
func (p *Page) use(grade Grade, path string, line, col int) Site {
	const around = 2
	key, isWithheld := p.reader.View.KeyOnly(path, line, col)
	if grade != Possible || !isWithheld {
		return p.site(path, line, line-around, line+around, col)
	}
	if p.Code[path] == nil {
		p.Code[path] = map[int]string{}
	}
	site := Site{Path: path, Line: line, First: line, Last: line}
	p.Code[path][line] = prose.Printable(key)
	p.withheld[site] = true
	return site
}

func cutNumber(place string) (string, int) {
	i := strings.LastIndexByte(place, ':')
	n, _ := strconv.Atoi(place[i+1:]) // ripple wrote it
	return place[:max(i, 0)], n
}

// site keeps some lines of a file. Of a very long one it keeps the part near a column.
func (p *Page) site(path string, line, first, last, col int) Site {
	site := Site{Path: path, Line: line, First: line, Last: line - 1}
	code, ok := p.read(path)
	if !ok {
		return site
	}
	if p.Code[path] == nil {
		p.Code[path] = map[int]string{}
	}
	site.First = max(first, 1)
	site.Last = min(last, code.LineCount())
	for n := site.First; n <= site.Last; n++ {
		if p.withheld[Site{Path: path, Line: n, First: n, Last: n}] {
			continue
		}
		text := code.Line(n)
		if len(text) > maxLine && n == line {
			text = prose.Around(text, col, maxLine)
		}
		if _, kept := p.Code[path][n]; !kept || n == line {
			p.Code[path][n] = prose.Printable(prose.Clip(strings.TrimRight(text, "\r"), maxLine+len("……")))
		}
	}
	return site
}

// read returns a file as it may be shown: source if its facts are for that text, and no file of secrets.
func (p *Page) read(path string) (*indexed.Code, bool) {
	v := p.reader.View
	if v.Snapshot.Credential(path) {
		return nil, false
	}
	if _, isSource := v.Graph.Lookup(index.Ref{Path: path}); isSource {
		return p.reader.Code(path)
	}
	code, err := v.Code(path)
	p.reader.Err = cmp.Or(p.reader.Err, err)
	return code, err == nil
}

// HTML writes the page.
func (p *Page) HTML() (string, error) {
	data, err := json.MarshalIndent(p, "", "") // which spells < as \u003c
	if err != nil {
		return "", err
	}
	code := licence + library + fold + detail + script
	return strings.NewReplacer(
		"{title}", html.EscapeString(p.Title), "{data}", string(data),
		"{style}", style, "{script}", code, "{script hash}", hash(code),
	).Replace(frame), p.reader.Err
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
