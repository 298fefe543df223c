package possible

// This file chooses the files that may hold a name, and reads them.

import (
	"context"
	"iter"
	"path"
	"runtime"
	"slices"

	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// A candidate is a source file that may hold a name where it counts.
type candidate struct {
	index.FileInfo
	onlyInStrings bool
}

// sourcesToRead returns the candidates. In code that was analysed whole, few names count: see reasonInCode.
func (s *search) sourcesToRead() (files []candidate) {
	var anywhere, inStrings words.Query
	for word := range s.names {
		anywhere.Add(word)
		inStrings.Add(syntax.InString(word))
	}
	inCode := map[string]*words.Query{} // by the files' extension
	for info := range s.g.Files() {
		extension := path.Ext(info.Path)
		if inCode[extension] == nil || extension == "" {
			inCode[extension] = s.countingInCode(info.Path)
		}
		filter := words.Filter(info.Loose)
		mayBeInCode := info.Pending || inCode[extension].MayBeIn(filter) || s.hasGap(info) && anywhere.MayBeIn(filter)
		if mayBeInCode || inStrings.MayBeIn(filter) {
			files = append(files, candidate{info, !mayBeInCode})
		}
	}
	return files
}

// countingInCode returns the names that may be uses in a file's code though it has no gap.
func (s *search) countingInCode(file string) *words.Query {
	query := new(words.Query)
	for word, pools := range s.byWord {
		if slices.ContainsFunc(pools, func(p *pool) bool {
			isData := p.kind == index.KindField || p.reach == asData
			return p.isGone || p.reach == anywhere || isData && !s.canUse(file, p) ||
				s.view.Snapshot.Languages.IsSchema(file)
		}) {
			query.Add(word)
		}
	}
	return query
}

func (s *search) hasGap(info index.FileInfo) bool {
	hidesAny := func(gap index.Gap) bool { return gap.Reach == index.AnyName }
	return info.Pending || slices.ContainsFunc(info.Gaps, hidesAny)
}

// A reading is a file's text, and the names in it that no facts account for.
type reading struct {
	text  *source.Text
	loose []occurrence
}

type occurrence struct {
	offset int
	word   string
}

func newReading(text *source.Text, names iter.Seq2[int, string]) reading {
	r := reading{text: text}
	for offset, word := range names {
		r.loose = append(r.loose, occurrence{offset, word})
	}
	return r
}

// readEach reads many files at once, and adds what they hold in their order.
func readEach[File any](all []File, read func(File) (reading, error), add func(File, reading)) error {
	const atOnce = 256 // which bounds the texts in memory
	for files := range slices.Chunk(all, atOnce) {
		readings := make([]reading, len(files))
		readOne := func(_ context.Context, i int) (err error) {
			readings[i], err = read(files[i])
			return err
		}
		if err := parallel.Each(context.Background(), len(files), runtime.GOMAXPROCS(0), readOne); err != nil {
			return err
		}
		for i, file := range files {
			add(file, readings[i])
		}
	}
	return nil
}

// searchOthers searches the files that are not indexed.
func (s *search) searchOthers() error {
	var entries []workspace.Entry
	for _, e := range s.view.Snapshot.Entries {
		if e.Words.MayHoldAny(s.names) {
			entries = append(entries, e)
		}
	}
	read := func(e workspace.Entry) (reading, error) {
		text, err := s.read(e)
		if err != nil {
			return reading{}, err
		}
		return newReading(text, s.names.In(text.Content)), nil
	}
	return readEach(entries, read, func(e workspace.Entry, r reading) { s.searchText(e.Path, r, s.reasonIn(e.Path)) })
}

func (s *search) readSource(file candidate) (reading, error) {
	entry, _ := s.view.Snapshot.Entry(file.Path)
	text, err := s.read(entry)
	if err != nil {
		return reading{}, err
	}
	names := s.names.In(text.Content)
	if text.Hash != file.Hash {
		return newReading(text, names), nil
	}
	facts := s.g.Facts(file.ID)
	if file.onlyInStrings {
		names = s.namesIn(text.Content, facts.Strings)
	}
	return newReading(text, syntax.Loose(facts, text, names)), nil
}

// namesIn yields the names that are searched for in some parts of a text.
func (s *search) namesIn(text string, parts []index.Span) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, part := range parts {
			for offset, word := range words.All(text[part.Start:part.End]) {
				if s.names[word] && !yield(part.Start+offset, word) {
					return
				}
			}
		}
	}
}
