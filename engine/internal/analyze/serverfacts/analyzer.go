// Package serverfacts draws facts from source files by asking a language server.
//
// Each use is resolved where it stands, with textDocument/definition. That costs
// time in proportion to the code, lets an edit cost one file, and loads the right
// project of a monorepo, none of which holds for asking each symbol's references.
// The server reads a private copy of the source, never the repository.
//
// What differs between languages is in their folders under lang. What no type
// checker can follow, such as a callback kept in a list, is not seen here either.
package serverfacts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/servers"
	"ripple/engine/internal/lang/sketch"
	"ripple/index"
)

// Options configure an analyzer.
type Options struct {
	Language lang.Language
	Guests   []lang.Language // see [lang.Guest]
	Root     string          // of the project: absolute, with symlinks resolved
	Trusted  bool
	Server   string // the user's choice by name, or empty for the best one present
}

// New returns an analyzer for a language. It starts nothing.
func New(options Options) analysis.Analyzer {
	return &analyzer{
		language: options.Language,
		guests:   options.Guests,
		servers:  options.Language.Servers(),
		project:  program.Project{Root: options.Root, Trusted: options.Trusted},
		choice:   options.Server,
		patience: 90 * time.Second,
		batch:    batchSize,
	}
}

type analyzer struct {
	language lang.Language
	guests   []lang.Language
	servers  *servers.Description
	project  program.Project
	choice   string
	patience time.Duration
	batch    int // files that are opened together

	// Kept from one update for the next.
	session   *session
	setting   *setting
	memos     map[*index.File]*memo
	located   location
	documents documents
}

// A setting is all that facts depend on, apart from source files.
type setting struct {
	server  *servers.Server
	missing error // why there is no server
	setup   lang.Setup
	rules   *sketch.Rules // nil until they are needed

	inputs uint64 // what the setting was made from; it changes more often than the basis
	basis  uint64 // a hash of the setting that is the same in every checkout
}

func (a *analyzer) findServer() (*servers.Server, error) {
	return a.servers.Find(a.choice, a.project)
}

// Environment implements [analysis.Analyzer]. The memo lists the config files.
func (a *analyzer) Environment(memo []byte) uint64 {
	found := a.locate(memo)
	hash := identify(found.server, found.missing)
	for _, dir := range found.dependencies {
		if info, err := os.Stat(dir); err == nil {
			hash = checksum.Mix(checksum.String(hash, dir), uint64(info.ModTime().UnixNano()))
		}
	}
	return hash
}

// A location is where the server and the installed dependencies were found.
type location struct {
	server       *servers.Server
	missing      error
	dependencies []string

	key uint64
	at  time.Time
}

// locate searches PATH and the usual folders, which takes longer than a whole query.
// So what it found is watched, and a better find is looked for only now and then,
// or when the project's top folder changes, as it does for a new environment.
func (a *analyzer) locate(memo []byte) location {
	const searchEvery = 5 * time.Second
	key := checksum.String(stamp.Of(a.project.Root).Sum(), string(memo))
	if l := a.located; l.server == nil || l.key != key || time.Since(l.at) > searchEvery {
		a.located = location{dependencies: a.dependencies(memo), key: key, at: time.Now()}
		a.located.server, a.located.missing = a.findServer()
	}
	return a.located
}

func (a *analyzer) dependencies(memo []byte) []string {
	if l, ok := a.language.(lang.Dependent); ok {
		return l.Dependencies(a.project, strings.Split(string(memo), "\x00"))
	}
	return nil
}

func identify(server *servers.Server, missing error) uint64 {
	if missing != nil {
		return checksum.String(memoVersion, missing.Error())
	}
	hash := checksum.String(memoVersion, server.String())
	if info, err := os.Stat(server.Path); err == nil {
		hash = checksum.Mix(hash, uint64(info.Size()))
	}
	return hash
}

// refreshSetting brings the setting up to date with a job's tree.
func (a *analyzer) refreshSetting(job *analysis.Job) {
	var configs []string
	var inputs uint64
	for _, path := range job.Tree.Paths() {
		inputs = checksum.String(inputs, path)
		if a.language.Info().IsConfig(path) {
			hash, _ := job.Tree.Hash(path)
			configs, inputs = append(configs, path), checksum.Mix(inputs, hash)
		}
	}
	job.Memo, a.located = []byte(strings.Join(configs, "\x00")), location{}
	inputs = checksum.Mix(inputs, a.Environment(job.Memo))
	if a.setting != nil && a.setting.inputs == inputs {
		return
	}
	s := &setting{inputs: inputs}
	s.server, s.missing = a.findServer()
	s.setup = a.language.Setup(job.Tree, a.project, s.server)
	s.basis = identify(s.server, s.missing)
	hashed := []map[string]string{s.setup.Files, s.setup.Links}
	if s.setup.Basis != nil {
		hashed = []map[string]string{s.setup.Basis}
	}
	for _, entries := range hashed {
		for _, path := range slices.Sorted(maps.Keys(entries)) {
			s.basis = checksum.String(checksum.String(s.basis, path), strings.ReplaceAll(entries[path], a.project.Root, ""))
		}
	}
	for _, dir := range a.dependencies(job.Memo) {
		entries, _ := os.ReadDir(dir) // none are installed if it is missing
		for _, entry := range entries {
			if name := entry.Name(); name[0] != '.' && name[0] != '_' { // not a tool's cache
				s.basis = checksum.String(s.basis, name)
			}
		}
	}
	a.setting = s
	a.documents.clear()
}

// Update implements [analysis.Analyzer].
func (a *analyzer) Update(ctx context.Context, job *analysis.Job) error {
	a.refreshSetting(job)
	return a.updateWithDraft(ctx, job)
}

// Close implements [analysis.Analyzer].
func (a *analyzer) Close() error {
	a.setting, a.memos = nil, nil
	a.documents.clear()
	return a.disconnect()
}

func (a *analyzer) disconnect() error {
	if a.session == nil {
		return nil
	}
	defer func() { a.session = nil }()
	return a.session.close()
}

// attempts is how often a server may fail at one piece of work.
const attempts = 3

// withServer does some work, and does it again with a new server if that fails.
func (a *analyzer) withServer(ctx context.Context, texts *texts, work func(*session) error) error {
	for attempt := 1; ; attempt++ {
		err := a.connect(ctx, texts)
		if err == nil {
			err = work(a.session)
		}
		if !isServerFault(ctx, err) {
			return err
		}
		_ = a.disconnect() // the server's failure is the one to report
		if attempt == attempts {
			return fmt.Errorf("%s failed %d times, and the last time it %w: run `ripple doctor`", a.setting.server.Name, attempts, err)
		}
	}
}

// A localError is not the server's fault, so a new server would not help.
type localError struct{ error }

func (e localError) Unwrap() error { return e.error }

// isServerFault reports whether an error is the server's fault.
func isServerFault(ctx context.Context, err error) bool {
	_, local := errors.AsType[localError](err)
	return err != nil && ctx.Err() == nil && !local
}

// connect leaves a session that sees the tree of the texts.
func (a *analyzer) connect(ctx context.Context, texts *texts) error {
	if a.session != nil && a.session.canFollow(a.setting, texts) && a.session.mirror.isWhole() {
		return a.session.follow(texts)
	}
	_ = a.disconnect() // a mirror that stays behind is swept later
	var err error
	a.session, err = a.startSession(ctx, texts)
	return err
}
