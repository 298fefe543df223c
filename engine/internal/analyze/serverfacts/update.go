package serverfacts

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/analyze/infer"
	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// An update is one run of Update. It outlines the files that changed, works out
// which others that makes stale, and resolves the uses in all of them.
type update struct {
	*analyzer
	job   *analysis.Job
	texts *texts

	before, units map[string]*unit // by path: the previous facts, and the current outlines
	stale         map[string]bool
	infers        bool // see session
	vocabulary    vocabulary
	offering      func() map[string][]*unit

	focus *focus // nil unless only that is resolved

	// These serve where there is no server, for all the files or for those of guests.
	hasGuests, isSketched bool
	inference             *infer.Project
	sketches              sync.Map // of the files that have been read, by path
	unsketched            atomic.Pointer[error]

	mu    sync.Mutex
	bases map[basesKey]map[string][]index.Ref // by the name of a type
}

func newUpdate(a *analyzer, job *analysis.Job) *update {
	u := &update{
		analyzer: a, job: job, texts: newTexts(a, job),
		before: map[string]*unit{}, units: map[string]*unit{},
		bases: map[basesKey]map[string][]index.Ref{},
	}
	u.hasGuests = slices.ContainsFunc(job.Paths, a.isGuest)
	u.isSketched = u.hasGuests || a.isAlone() || a.servers.Answers.Partial && a.canSketch()
	memos := make(map[*index.File]*memo, len(job.Previous))
	for path, file := range job.Previous {
		m := a.memos[file]
		if m == nil || m.basis != a.setting.basis {
			m = decodeMemo(file, a.setting.basis)
		}
		if m != nil {
			memos[file], u.before[path] = m, newUnit(file, m)
		}
	}
	a.memos, u.offering = memos, sync.OnceValue(u.findOffering)
	return u
}

func (u *update) run(ctx context.Context) error {
	var changed, unfinished []string
	for _, path := range u.job.Paths {
		old := u.before[path]
		if old == nil || old.file.Hash != u.texts.hashes[path] {
			changed = append(changed, path)
			continue
		}
		if u.units[path] = old; old.file.Pending {
			unfinished = append(unfinished, path)
		}
	}
	own := slices.Concat(changed, unfinished)
	if len(own) == 0 && len(u.units) == len(u.before) {
		return nil
	}
	u.job.Stale(own...)
	if u.setting.missing != nil && !u.isAlone() {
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

	if u.servers.Probe.Inference != "" && !u.isAlone() && len(own) < len(u.units) {
		if err := u.withServer(ctx, u.texts, func(s *session) error { u.infers = s.infers; return nil }); err != nil {
			return err
		}
	}
	u.vocabulary = u.newVocabulary(u.units)
	u.stale = findStale(u, changed, unfinished)
	stale := slices.Sorted(maps.Keys(u.stale))
	u.job.Stale(stale...)
	if u.isAlone() {
		return u.resolveAlone(ctx, stale)
	}
	if done, err := u.resolveFocus(ctx, stale); done || err != nil {
		return err
	}
	if len(stale) > 1 {
		u.emitPending(changed)
	}
	if u.isSketched {
		guests := slices.DeleteFunc(slices.Clone(stale), u.isServed)
		if err := u.resolveAlone(ctx, guests); err != nil {
			return err
		}
		stale = slices.DeleteFunc(stale, u.isGuest)
	}
	return u.inBatches(ctx, stale, u.resolveFile)
}

// emitOutlines gives files the facts that can be had without a server.
func (u *update) emitOutlines(ctx context.Context, paths []string) error {
	for _, path := range paths {
		d, err := u.read(ctx, nil, path)
		if err != nil {
			return err
		}
		syntax.Describe(d.File, d.Text, d.Code)
		d.File.Gaps = []index.Gap{{Cause: u.setting.missing.Error()}}
		d.File.Memo = outlineMemo(d, u.setting.basis).encode()
		syntax.NoteLoose(d.File, d.Text)
		u.job.Emit(d.File)
	}
	return nil
}

// outline makes units of files that changed.
func (u *update) outline(ctx context.Context, paths []string) error {
	outline := func(ctx context.Context, s *session, path string) error {
		d, err := u.read(ctx, s, path)
		if err == nil {
			syntax.Describe(d.File, d.Text, d.Code)
			unit := newUnit(d.File, outlineMemo(d, u.setting.basis))
			u.mu.Lock()
			defer u.mu.Unlock()
			u.units[path] = unit
		}
		return err
	}
	if _, parses := u.language.(lang.Parser); !parses {
		return u.inBatches(ctx, paths, outline)
	}
	var starting errgroup.Group
	defer starting.Wait() //nolint:errcheck // A failure comes again when the server is needed.
	if u.session == nil && slices.ContainsFunc(paths, u.isServed) {
		starting.Go(func() (err error) {
			defer bug.Recover(&err)
			return u.connect(ctx, u.texts)
		})
	}
	return each(ctx, len(paths), filesInFlight, func(ctx context.Context, i int) error { return outline(ctx, nil, paths[i]) })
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
	unit, file := u.units[path], u.bare(path)
	if old := u.job.Previous[path]; old != nil {
		for _, use := range old.Uses {
			if user, ok := unit.lookup(old.Symbols[use.From].Name); ok {
				use.From = user.i
				file.Uses = append(file.Uses, use)
			}
		}
	}
	return file
}

// resolveFile emits a file's whole facts.
func (u *update) resolveFile(ctx context.Context, s *session, path string) error {
	d, err := u.read(ctx, s, path)
	if err != nil {
		return err
	}
	if u.focus != nil {
		d = u.narrow(u.focus, d)
	}
	var r *resolver
	if err := s.askChecked(ctx, func() error {
		r = newResolver(u, s, d)
		return r.resolve(ctx)
	}); err != nil {
		return err
	}
	if !s.mirror.has(u.language.Info().ShownAs(path)) { // the whole of it is checked after each batch
		return errMirrorLost
	}
	file := r.facts()
	if file.Pending = u.focus != nil; !file.Pending {
		u.documents.drop(path)
	}
	u.job.Emit(file)
	return nil
}
