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

	// An update with a focus displaces one of everything, which is begun again after it.
	focus, known *analysis.Focus // see analysis.Job
	displaced    *update
	isDisplaced  bool // guarded by Indexer.mu until done
	stop         context.CancelFunc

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
	unsure   bool
	failure  error
	hasEnded bool // its analyzer has done all that it was asked to
}

// usesServer reports whether the update has work left for a language server, which a focus could spare.
func (u *update) usesServer() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	for language, l := range u.languages {
		if _, inProcess := language.(lang.InProcess); !inProcess && !l.hasEnded {
			return true
		}
	}
	return u.languages == nil
}

// start sorts the files and the base's facts by language.
func (u *update) start(base *generation) {
	languages := map[lang.Language]*languageUpdate{}
	for _, e := range u.snapshot.Entries {
		if e.Role == workspace.Source && e.Problem == "" {
			language := u.snapshot.Languages.OfSource(e.Path)
			if languages[language] == nil {
				languages[language] = &languageUpdate{files: map[string]*index.File{}, stale: map[string]bool{}}
			}
			languages[language].paths = append(languages[language].paths, e.Path)
		}
	}
	for language, l := range languages { // a guest goes with its host, if the project has both
		if host := languages[u.snapshot.Languages.HostOf(language)]; host != nil && host != l {
			host.paths = slices.Sorted(slices.Values(append(host.paths, l.paths...)))
			delete(languages, language)
		}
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
	u.base, u.languages = base, languages
}

// isFor reports whether a language's analyzer may read a source file.
func (u *update) isFor(language lang.Language, path string) bool {
	own := u.snapshot.Languages.OfSource(path)
	return own == language || u.snapshot.Languages.HostOf(own) == language
}

// digest covers a language's source and configuration.
func (u *update) digest(language lang.Language) uint64 {
	sum := u.setup.key
	for _, e := range u.snapshot.Entries {
		isSource := e.Role == workspace.Source && u.isFor(language, e.Path)
		if isSource || e.Role == workspace.Config && language.Info().IsConfig(e.Path) {
			sum = checksum.Mix(checksum.String(sum, e.Path), e.Hash)
		}
	}
	return sum | 1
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
			u.analyseLanguage(ctx, language, l, analyzer)
			u.mu.Lock()
			defer u.mu.Unlock()
			l.hasEnded = l.note.Digest != 0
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

func (u *update) analyseLanguage(
	ctx context.Context, language lang.Language, l *languageUpdate, analyzer analysis.Analyzer,
) {
	digest := u.digest(language)
	if l.note.Digest == digest && l.note.Environment == analyzer.Environment(l.note.Memo) {
		return
	}
	job := &analysis.Job{
		Tree:     u.snapshot,
		Paths:    l.paths,
		Previous: maps.Clone(l.files),
		Memo:     l.note.Memo,
		Hurry:    u.hurry,
	}
	if u.focus != nil {
		job.Focus = new(u.wholeFocus())
		job.Known = u.known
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
	l.note.Digest = 0
	u.mu.Unlock()

	err := recovering(func() error { return analyzer.Update(ctx, job) })
	note := languageNote{digest, analyzer.Environment(job.Memo), job.Memo}

	u.mu.Lock()
	defer u.mu.Unlock()
	l.note, l.unsure = note, l.unsure && err != nil
	if err != nil {
		l.note.Digest = 0
	}
	if ctx.Err() == nil {
		l.failure = err
	}
}

// wholeFocus returns the update's focus, with that which its base has.
func (u *update) wholeFocus() analysis.Focus {
	if u.known == nil {
		return *u.focus
	}
	return u.known.With(*u.focus)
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
	isFocused := u.focus != nil
	for language, l := range u.languages {
		note := l.note
		isFocused = isFocused && l.hasEnded
		for _, path := range l.paths {
			hash, _ := u.snapshot.Hash(path)
			file := l.facts(path, u.snapshot.Languages.OfSource(path), hash)
			files = append(files, file)
			if file.Pending {
				note.Digest = 0
				g.raced = g.raced || (u.focus == nil || !l.hasEnded) && u.hasChanged(path, l)
			}
		}
		g.Languages[language.Info().Name] = note
		g.Whole = g.Whole && note.Digest != 0
	}
	var old *index.Graph
	if u.base != nil {
		old = u.base.graph
	}
	u.mu.Unlock()
	g.graph = old.Relink(joiner.Files(files))
	if isFocused && !g.Whole {
		g.Focus = new(u.wholeFocus())
	} else if !g.raced && u.focus == nil {
		g.retryAt = time.Now().Add(retryAfter)
	}
	return g
}

// hasChanged reports whether a file that an analyzer has given up on is no longer
// as the snapshot saw it.
func (u *update) hasChanged(path string, l *languageUpdate) bool {
	if l.note.Digest == 0 && l.failure == nil { // the analyzer is still at work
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
