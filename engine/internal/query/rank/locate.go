package rank

// This file ranks symbols for a task alone, when no change says where to start.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"ripple/engine/internal/answer/indexed"
	"ripple/engine/internal/base/top"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/mention"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

// Located is what a task is likely to be about.
type Located struct {
	Candidates []*Candidate // the likeliest first
	Named      []index.ID   // what it surely points at

	// Weak is set if the task names nothing, and its words fit no code much better than any other.
	Weak bool
}

const (
	maxLocated = 500     // the symbols that get all their signals
	maxRead    = 200_000 // the symbols up to which all are matched, and not only the files that a search finds
)

// A locator gathers the signals between a task and the symbols.
type locator struct {
	g        *index.Graph
	wording  *wording
	clues    mention.Clues
	scan     *scan
	question bool

	named, inTitle []float32 // by ID; see Named and NamedInTitle
	owners         map[index.ID]*Signals
	found          []Candidate
	slots          map[index.ID]int
}

// Locate returns the candidates for a query that has only a task.
func Locate(v *indexed.View, q Query) Located {
	g := v.Graph
	l := &locator{
		g: g, wording: newWording(g, q.Task), clues: mention.Read(v, q.Task),
		question: IsQuestion(q.Task), owners: map[index.ID]*Signals{}, slots: make(map[index.ID]int, 2*maxLocated),
	}
	l.scan = newScan(g, l.wording, filesToRead(g, q))
	l.findNames(symbolid.NamesOf(v), Title(q.Task))
	for _, id := range slices.Concat(l.clues.Symbols, l.clues.Frames, l.likely()) {
		l.of(id)
	}
	l.addNamedLinks()
	l.addTests()
	score(l.found, &taskWeights)
	l.addLinks()
	addQuotes(v, q.Task, l.found)
	score(l.found, &taskWeights)
	if l.question {
		l.follow()
	}
	located := Located{Candidates: strongest(l.found, len(l.found)), Named: l.surelyNamed(v, q.Task)}
	located.Weak = l.isWeak(located.Candidates)
	return located
}

// surelyNamed returns what a task's title names. The body of a report names much that is
// sound, so its names are only signals.
func (l *locator) surelyNamed(v *indexed.View, task string) []index.ID {
	const maxNamed = 3
	named := l.clues.Symbols
	if title := Title(task); title != task {
		named = mention.Symbols(v, title)
	}
	return named[:min(len(named), maxNamed)]
}

func filesToRead(g *index.Graph, q Query) (files []index.ID) {
	if g.Len() <= maxRead {
		for file := range g.Files() {
			files = append(files, file.ID)
		}
		return files
	}
	for _, match := range slices.Concat(q.Search(Title(q.Task), maxLocated), q.Search(q.Task, maxLocated)) {
		files = append(files, g.FileOf(match.ID))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// findNames finds the symbols whose names the task spells.
func (l *locator) findNames(names symbolid.Names, title string) {
	l.named = make([]float32, l.g.Len())
	l.inTitle = make([]float32, l.g.Len())
	share := func(shares []float32, name string) {
		ids := slices.DeleteFunc(slices.Clone(names[name]), func(id index.ID) bool {
			return l.g.Is(id, index.TestCode)
		})
		for _, id := range ids {
			shares[id] = 1 / sqrt(float32(len(ids)))
		}
	}
	for name := range l.clues.Names {
		share(l.named, name)
	}
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for word := range strings.FieldsFuncSeq(title, isSeparator) {
		if len(Keywords(word)) > 0 {
			for _, name := range []string{word, strings.ToLower(word), strings.ToUpper(word[:1]) + word[1:]} {
				share(l.inTitle, name)
			}
		}
	}
}

// likely returns the symbols that are worth a closer look, by the signals that cost least.
func (l *locator) likely() (ids []index.ID) {
	best := top.New(maxLocated, index.Match.Compare)
	for _, file := range l.scan.files {
		around := (l.scan.scores[file.id][title] + l.scan.scores[file.id][whole]) / 2
		if l.g.Is(file.id, index.Generated|index.TestCode) || isBorrowed(l.g.Ref(file.id).Path) {
			around -= 2
		}
		for id := range l.g.Siblings(file.id) {
			text := l.scan.scores[id]
			parent := l.g.Parent(id)
			own := text[title] + text[whole] + l.named[id] + l.inTitle[id] + (l.named[parent]+l.inTitle[parent])/2
			if own > 0 && id != file.id {
				best.Add(index.Match{ID: id, Score: float64(own + around)})
			}
		}
	}
	for _, match := range best.Sorted() {
		ids = append(ids, match.ID)
	}
	return ids
}

// of returns a symbol's signals, and makes it a candidate.
func (l *locator) of(id index.ID) *Signals {
	i, ok := l.slots[id]
	if !ok {
		i = len(l.found)
		l.found = append(l.found, Candidate{ID: id, Seed: id, Signals: l.signals(id)})
		l.slots[id] = i
	}
	return &l.found[i].Signals
}

func (l *locator) signals(id index.ID) Signals {
	g, text := l.g, l.scan.scores[id]
	s := *l.ofOwner(g.Parent(id))
	name := l.wording.match(g, g.Ref(id).Member())
	s[Bias] = 1
	s[Size] = size(g, id)
	s[TitleText] = text[title]
	s[ProseText] = text[plain]
	s[WholeText] = text[whole]
	s[TitleName], s[WholeName] = name[title], name[whole]
	s[Named] = l.named[id]
	s[NamedInTitle] = l.inTitle[id]
	s[Mentioned] = flag(slices.Contains(l.clues.Symbols, id))
	if depth := slices.Index(l.clues.Frames, id); depth >= 0 {
		s[Frame] = 1
		s[InnerFrame] = 1 / float32(1+depth)
	}
	s[Users] = log1p(float32(l.count(g.Users(id))))
	s[Uses] = log1p(float32(l.count(g.Uses(id))))
	s[Implicit] = flag(g.Kind(id) == index.KindConstructor || g.Is(id, index.Implicit))
	s[NotFunction] = flag(!g.Kind(id).Callable())
	s[Test] = flag(g.Is(id, index.TestCode))
	if l.question {
		s[Bulk] = s[Size]
		s[Entry] = s[Uses] * flag(l.isEntry(id))
	}
	s[Generated] = max(s[Generated], flag(g.Is(id, index.Generated)))
	if s[Mentioned] > 0 || s[FileNamed] > 0.5 {
		s[Generated] = 0
	}
	if s[Mentioned] > 0 && s[Frame] == 0 {
		s[Test] = 0
	}
	return s
}

// ofOwner returns the signals that all the members of a file, or of a type, share.
func (l *locator) ofOwner(id index.ID) *Signals {
	if s := l.owners[id]; s != nil {
		return s
	}
	var s Signals
	ref := l.g.Ref(id)
	text := l.scan.scores[id]
	if l.g.Kind(id) == index.KindFile {
		folder := path.Dir(ref.Path)
		stem := lang.Stem(ref.Path)
		s[TitleFile] = text[title]
		s[WholeFile] = text[whole]
		s[FileNamed] = l.clues.OfFile(ref.Path)
		s[TitlePath] = l.wording.match(l.g, stem)[title]
		s[TitleFolder] = l.wording.match(l.g, path.Base(folder))[title]
		s[WholePath] = l.wording.match(l.g, path.Base(folder)+" "+stem)[whole]
		s[FileSize] = log1p(float32(len(l.g.Facts(id).Symbols))) - 4
		s[Aside] = flag(isAuxiliary(folder))
		s[Generated] = flag(isBorrowed(ref.Path))
	} else {
		s = *l.ofOwner(l.g.FileOf(id))
		name := l.wording.match(l.g, ref.Member())
		s[TitleType] = text[title]
		s[WholeType] = text[whole]
		s[TitleTypeName] = name[title]
		s[WholeTypeName] = name[whole]
		s[TypeNamed] = l.named[id]
		s[TypeInTitle] = l.inTitle[id]
	}
	l.owners[id] = &s
	return &s
}

// isWeak reports whether a task says too little for its best match to be trusted: it names
// nothing, no symbol has many of its rare words, and none stands out.
func (l *locator) isWeak(candidates []*Candidate) bool {
	const least, perScore = 2.25, 5 // in words as rare as any
	return len(candidates) > 0 && len(l.clues.Symbols) == 0 &&
		float64(l.scan.best[whole]/l.wording.rarest)+perScore*candidates[0].Score < least
}
