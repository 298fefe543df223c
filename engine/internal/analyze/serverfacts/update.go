package serverfacts

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/analyze/checker"
	"ripple/engine/internal/analyze/checker/mirror"
	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/analyze/outline"
	"ripple/engine/internal/analyze/resolve"
	"ripple/engine/internal/analyze/stale"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/parallel"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An update is one run of Update. It outlines the files that changed, works out
// which others that makes stale, and resolves the uses in all of them.
type update struct {
	*setting
	job        *analysis.Job
	texts      *checker.Texts
	documents  *documents
	connection *connection // which is never used if the setting has no server

	before, units outline.Units // the previous facts, and the current outlines
	mu            sync.Mutex    // guards units while files are outlined

	hasGuests  bool
	usesScopes bool // the scope rules answer some mentions, and so files are sketched
	sketches   sketches

	resolver *resolve.Project // set once it is known what is stale
}

func newUpdate(s *setting, job *analysis.Job, ds *documents) *update {
	u := &update{
		setting: s, job: job, texts: checker.NewTexts(s.Language, job.Tree, job.Paths), documents: ds,
		before: outline.Units{}, units: outline.Units{},
	}
	u.hasGuests = slices.ContainsFunc(job.Paths, s.IsGuest)
	u.usesScopes = u.hasGuests ||
		s.hasScopeRules() &&
			(s.missing != nil || s.servers.Answers.Partial || s.Language.Resolving().Naming.HasQueries())
	return u
}

func (u *update) run(ctx context.Context) error {
	changed, unfinished := u.sortOut()
	own := slices.Concat(changed, unfinished)
	if len(own) == 0 && len(u.units) == len(u.before) {
		return nil
	}
	u.job.Stale(own...)
	if u.missing != nil && !u.hasScopeRules() {
		return u.emitOutlines(ctx, own)
	}
	if len(unfinished) == 0 && len(u.job.Paths) == len(u.before) {
		if done, err := u.moveFacts(ctx, changed); done || err != nil {
			return err
		}
	}
	if err := u.outline(ctx, changed); err != nil {
		if len(own) == len(u.job.Paths) { // all are stale in any case, so the next update can go on from here
			u.emitPending(changed)
		}
		return err
	}
	paths, err := u.findStale(ctx, changed, unfinished)
	if err != nil {
		return err
	}
	u.job.Stale(paths...)
	if u.missing == nil && len(paths) > 1 { // a server takes long enough for a part of the facts to be of use
		u.emitPending(changed)
	}
	return u.resolveFiles(ctx, paths)
}

// sortOut takes over the units of the files that are as they were. It returns the other files,
// and those whose last update did not end.
func (u *update) sortOut() (changed, unfinished []string) {
	for _, path := range u.job.Paths {
		old := u.before[path]
		if old == nil || old.File.Hash != u.texts.Hashes[path] {
			changed = append(changed, path)
			continue
		}
		u.units[path] = old
		if old.File.Pending {
			unfinished = append(unfinished, path)
		}
	}
	return changed, unfinished
}

// emitOutlines gives files the facts that can be had without resolving anything.
func (u *update) emitOutlines(ctx context.Context, paths []string) error {
	for _, path := range paths {
		d, err := u.read(ctx, path)
		if err != nil {
			return err
		}
		syntax.Describe(d.File, d.Text, d.Code)
		d.File.Gaps = []index.Gap{{Cause: u.missing.Error()}}
		d.File.Memo = outline.NewMemo(d, u.basis).Encode()
		syntax.NoteLoose(d.File, d.Text)
		u.job.Emit(d.File)
	}
	return nil
}

// outline makes units of files that changed. A server starts meanwhile, if it will be needed.
func (u *update) outline(ctx context.Context, paths []string) error {
	if !u.hasParser() {
		return u.inBatches(ctx, paths, func(ctx context.Context, _ checker.Session, path string) error {
			return u.outlineFile(ctx, path)
		})
	}
	var starting errgroup.Group
	defer starting.Wait() //nolint:errcheck // A failure comes again when the server is needed.
	if slices.ContainsFunc(paths, u.isServed) && u.connection.session == nil {
		starting.Go(func() (err error) {
			defer bug.Recover(&err)
			return u.connection.connect(ctx, u.setting, u.texts)
		})
	}
	return parallel.Each(ctx, len(paths), filesInFlight, func(ctx context.Context, i int) error {
		return u.outlineFile(ctx, paths[i])
	})
}

func (u *update) outlineFile(ctx context.Context, path string) error {
	d, err := u.read(ctx, path)
	if err != nil {
		return err
	}
	syntax.Describe(d.File, d.Text, d.Code)
	unit := outline.NewUnit(d.File, outline.NewMemo(d, u.basis))
	u.mu.Lock()
	defer u.mu.Unlock()
	u.units[path] = unit
	return nil
}

// findStale returns the files to resolve, in order, and prepares to resolve them.
func (u *update) findStale(ctx context.Context, changed, unfinished []string) ([]string, error) {
	edit := stale.Edit{
		Before: u.before, After: u.units, Changed: changed, Unfinished: unfinished,
		OldWords: func() outline.Vocabulary { return outline.NewVocabulary(u.Language, u.before, u.hasGuests) },
		NewWords: outline.NewVocabulary(u.Language, u.units, u.hasGuests),
		Language: u.Language, Answers: u.servers.Answers, Configs: u.setup.Files, UsesScopes: u.usesScopes,
	}
	if u.missing == nil && u.servers.Probe.Inference != "" && len(changed)+len(unfinished) < len(u.units) {
		if err := u.withServer(ctx, func(s checker.Session) error {
			edit.InfersResults = s.InfersResults()
			return nil
		}); err != nil {
			return nil, err
		}
	}
	found := stale.Find(edit)
	u.prepare(ctx, edit.NewWords, found)
	return slices.Sorted(maps.Keys(found)), nil
}

// prepare sets the resolver, once all the units are there.
func (u *update) prepare(ctx context.Context, words outline.Vocabulary, isStale map[string]bool) {
	u.resolver = &resolve.Project{
		Household: u.Household, Servers: u.servers, Setup: u.setup, Basis: u.basis,
		Texts: u.texts, Units: u.units, Vocabulary: words, Stale: isStale, Read: u.read,
	}
	u.resolver.UsesScopes = u.usesScopes
	u.resolver.SyntaxFirst = u.syntaxFirst
	if u.usesScopes || u.hasScopeRules() {
		u.resolver.Scopes = sync.OnceValue(func() *infer.Project { return u.newScopes(ctx) })
	}
}

// emitPending emits those of some files that have been outlined.
func (u *update) emitPending(paths []string) {
	for _, path := range paths {
		if u.units[path] != nil {
			u.job.Emit(u.pending(path))
		}
	}
}

// pending returns a changed file's new symbols, with the uses that they had.
func (u *update) pending(path string) *index.File {
	unit := u.units[path]
	file := new(*unit.File)
	file.Uses = nil
	file.Shapes = nil
	file.Wiring = nil
	file.Naming = nil
	file.Loose = ""
	file.Pending = true
	file.Memo = unit.Memo.Encode()
	if old := u.job.Previous[path]; old != nil {
		for _, use := range old.Uses {
			if user, ok := unit.Lookup(old.Symbols[use.From].Name); ok {
				use.From = user.Index
				file.Uses = append(file.Uses, use)
			}
		}
	}
	return file
}

// resolveFiles emits the facts of some files: first of those that no server reads, which is quick.
func (u *update) resolveFiles(ctx context.Context, paths []string) error {
	var served, unserved []string
	for _, path := range paths {
		if u.isServed(path) {
			served = append(served, path)
		} else {
			unserved = append(unserved, path)
		}
	}
	if err := parallel.Each(ctx, len(unserved), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) error {
		return u.resolveFile(ctx, unserved[i], func(d *syntax.Document) (*outline.Unit, error) {
			return u.resolver.WithScopes(ctx, d, u.unservedGap(d.Path))
		})
	}); err != nil {
		return err
	}
	return u.inBatches(ctx, served, u.resolveServed)
}

func (u *update) resolveServed(ctx context.Context, s checker.Session, path string) error {
	return u.resolveFile(ctx, path, func(d *syntax.Document) (*outline.Unit, error) {
		unit, err := u.resolver.WithChecker(ctx, d, s, u.server.Name)
		switch {
		case err != nil:
			return nil, err
		case !s.Has(path): // the whole of the mirror is checked after each batch
			return nil, mirror.ErrLost
		case len(d.File.Gaps) == 0:
			anchor(d, unit)
		}
		return unit, nil
	})
}

// resolveFile emits a file's facts.
func (u *update) resolveFile(
	ctx context.Context, path string, resolve func(*syntax.Document) (*outline.Unit, error),
) error {
	d, err := u.read(ctx, path)
	if err != nil {
		return err
	}
	unit, err := resolve(d)
	if err != nil {
		return err
	}
	if err := u.sketches.failure.Load(); err != nil {
		return *err
	}
	file := u.resolver.Finish(d, unit)
	u.documents.drop(path)
	u.job.Emit(file)
	return nil
}

func (u *update) withServer(ctx context.Context, work func(checker.Session) error) error {
	return u.connection.withServer(ctx, u.setting, u.texts, work)
}

// hasParser reports whether files can be outlined without a server.
func (c *choices) hasParser() bool {
	_, ok := c.Language.(lang.Parser)
	return ok
}
