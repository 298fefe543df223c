package indexer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ripple/engine/internal/analyze/join"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/cache"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
)

// An update turns the facts of one generation into those of a snapshot. At every
// moment they can be linked into a graph in which what is not done is pending.
type update struct {
	snapshot *workspace.Snapshot
	setup    setup
	waiting  atomic.Bool // for another process

	hurry    chan struct{} // see analysis.Job
	hurrying sync.Once

	done   chan struct{}
	result *generation
	err    error

	mu        sync.Mutex
	base      *generation // nil for a cold index
	languages map[lang.Language]*languageUpdate
	wanted    []string
}

// A languageUpdate is one analyzer's part of an update.
type languageUpdate struct {
	paths []string
	note  languageNote
	files map[string]*index.File
	stale map[string]bool // announced, and true until replaced

	// unsure is set while files are gone and the analyzer has not yet said
	// which others that makes stale.
	unsure  bool
	failure error
}

// start sorts the files and the base's facts by language.
func (u *update) start(base *generation) {
	languages := map[lang.Language]*languageUpdate{}
	for language, paths := range sourceByLanguage(u.snapshot) {
		languages[language] = &languageUpdate{paths: paths, files: map[string]*index.File{}, stale: map[string]bool{}}
	}
	if base != nil {
		for file := range base.graph.Files() {
			language := u.snapshot.Languages.Named(file.Language)
			if l := cmp.Or(languages[language], languages[u.snapshot.Languages.HostOf(language)]); l != nil {
				_, exists := u.snapshot.Hash(file.Path)
				l.files[file.Path] = base.graph.Facts(file.ID)
				l.unsure = l.unsure || !exists
			}
		}
		if base.graph.Err() != nil {
			u.start(nil)
			return
		}
		for language, l := range languages {
			l.note = base.Languages[language.Info().Name]
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.base = base
	u.languages = languages
}

// content covers the source and configuration of all languages, in any worktree.
func (u *update) content() uint64 {
	sum := u.setup.key
	for i := range u.snapshot.Entries {
		if e := &u.snapshot.Entries[i]; e.Role != workspace.Other {
			sum = checksum.Mix(checksum.String(sum, e.Path), e.Hash)
		}
	}
	return sum
}

// analyse runs the analyzers side by side, and calls checkpoint from time to time.
func (u *update) analyse(ctx context.Context, a *analyzers, checkpoint func()) {
	var wg sync.WaitGroup
	for language, l := range u.languages {
		analyzer := a.of(language)
		wg.Go(func() {
			u.analyseLanguage(ctx, l, analyzer)
			u.mu.Lock()
			defer u.mu.Unlock()
		})
	}
	done := make(chan struct{})
	go func() { wg.Wait(); close(done) }()

	// Checkpoints take at most a twentieth of the time.
	for pause := 5 * time.Second; ; {
		select {
		case <-done:
			return
		case <-time.After(pause):
			began := time.Now()
			checkpoint()
			pause = max(pause, 20*time.Since(began))
		}
	}
}

func (u *update) analyseLanguage(ctx context.Context, l *languageUpdate, analyzer analysis.Analyzer) {
	job := &analysis.Job{
		Tree:     u.snapshot,
		Paths:    l.paths,
		Previous: maps.Clone(l.files),
		Memo:     l.note.Memo,
		Hurry:    u.hurry,
	}
	job.Wanted = func() []string {
		u.mu.Lock()
		defer u.mu.Unlock()
		return slices.Clone(u.wanted)
	}
	job.Stale = func(paths ...string) {
		u.mu.Lock()
		defer u.mu.Unlock()
		l.note = languageNote{Memo: job.Memo}
		for _, path := range paths {
			l.stale[path] = true
		}
	}
	job.Emit = func(file *index.File) {
		u.mu.Lock()
		defer u.mu.Unlock()
		l.files[file.Path] = file
		l.stale[file.Path] = file.Pending
		l.unsure = false
	}
	u.mu.Lock()
	l.note.Whole = false
	u.mu.Unlock()

	err := recovering(func() error { return analyzer.Update(ctx, job) })
	note := languageNote{Whole: err == nil, Environment: analyzer.Environment(job.Memo), Memo: job.Memo}

	u.mu.Lock()
	defer u.mu.Unlock()
	l.note = note
	l.unsure = l.unsure && err != nil
	if ctx.Err() == nil {
		l.failure = err
	}
}

func recovering(work func() error) (err error) {
	defer bug.Recover(&err)
	return work()
}

func (u *update) progress() (message string, done, total int) {
	if u.waiting.Load() {
		return "waiting for another ripple to finish indexing", 0, 0
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, l := range u.languages {
		for _, stale := range l.stale {
			total++
			if !stale {
				done++
			}
		}
	}
	return "indexing", done, total
}

// retryAfter is how long a failure stands before the analyzer is tried again.
const retryAfter = 30 * time.Second

// generation links the facts as they are now.
func (u *update) generation(joiner *join.Joiner) *generation {
	g := &generation{note: note{
		Version: cache.Version, Digest: u.snapshot.Digest, Content: u.content(), Setup: u.setup.key,
		Whole: true, Languages: map[string]languageNote{},
	}}
	var files []*index.File
	u.mu.Lock()
	for language, l := range u.languages {
		note := l.note
		for _, path := range l.paths {
			hash, _ := u.snapshot.Hash(path)
			file := l.facts(path, u.snapshot.Languages.OfSource(path), hash)
			files = append(files, file)
			if file.Pending {
				note.Whole = false
				g.raced = g.raced || u.hasChanged(path, l)
			}
		}
		g.Languages[language.Info().Name] = note
		g.Whole = g.Whole && note.Whole
	}
	var old *index.Graph
	if u.base != nil {
		old = u.base.graph
	}
	u.mu.Unlock()
	g.graph = old.Relink(joiner.Files(files))
	if !g.raced {
		g.retryAt = time.Now().Add(retryAfter)
	}
	return g
}

// hasChanged reports whether a file that an analyzer has given up on is no longer
// as the snapshot saw it.
func (u *update) hasChanged(path string, l *languageUpdate) bool {
	if !l.note.Whole && l.failure == nil { // the analyzer is still at work
		return false
	}
	hash, _ := u.snapshot.Hash(path)
	text, err := u.snapshot.Read(path)
	return err != nil || text.Hash != hash
}

// facts returns a file's facts if they are good, and else what is known, as pending.
func (l *languageUpdate) facts(path string, language lang.Language, hash uint64) *index.File {
	file := l.files[path]
	if file != nil && file.Hash == hash && !file.Pending && !l.stale[path] && !l.unsure {
		return file
	}
	pending := placeholder(path, language.Info().Name, file)
	if l.failure != nil {
		pending.Gaps = []index.Gap{{Cause: l.failure.Error()}}
	}
	return pending
}

// placeholder returns a pending copy of a file's old facts, which may be nil.
func placeholder(path, language string, old *index.File) *index.File {
	file := index.File{Path: path, Language: language, Symbols: []index.Symbol{{Decls: []index.Decl{{}}}}}
	if old != nil {
		file = *old
	}
	file.Pending = true
	return &file
}

// partial returns a graph for a snapshot, which may be newer than the update's.
func (u *update) partial(snapshot *workspace.Snapshot) *index.Graph {
	u.mu.Lock()
	base, started := u.base, u.languages != nil
	u.mu.Unlock()
	if started {
		base = u.generation(new(join.Joiner))
	}
	if started && snapshot.Digest == u.snapshot.Digest {
		return base.graph
	}
	var files []*index.File
	for _, e := range snapshot.Entries {
		if e.Role != workspace.Source || e.Problem != "" {
			continue
		}
		var file *index.File
		if base != nil {
			if id, ok := base.graph.Lookup(index.Ref{Path: e.Path}); ok {
				file = base.graph.Facts(id)
			}
		}
		if file == nil || file.Hash != e.Hash {
			file = placeholder(e.Path, snapshot.Languages.OfSource(e.Path).Info().Name, file)
		}
		files = append(files, file)
	}
	return index.Link(new(join.Joiner).Files(files))
}
