package indexer

import (
	"errors"
	"strings"
	"time"

	"ripple/engine/internal/analyze/join"
	"ripple/engine/internal/analyze/serverfacts"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/project/settings"
	"ripple/engine/internal/project/workspace"
)

// A setup is the user's choices that decide which analyzers run, and how.
type setup struct {
	root      string
	trusted   bool
	user      settings.User
	languages *lang.Set
	tags      []string
	key       uint64 // of all but the root
}

func loadSetup(snapshot *workspace.Snapshot) (setup, error) {
	s := setup{root: snapshot.Root(), languages: snapshot.Languages, tags: snapshot.Settings.GoTags}
	var errTrust, errUser error
	s.trusted, errTrust = settings.Trusted(s.root)
	s.user, errUser = settings.LoadUser(s.languages)
	s.key = checksum.String(s.languages.Key(), strings.Join(s.tags, " "))
	if s.trusted {
		s.key++
	}
	for _, l := range s.languages.All() {
		s.key = checksum.String(s.key, s.user.Server(l.Info().Name))
	}
	return s, errors.Join(errTrust, errUser)
}

// analyzers holds one analyzer for each language that has been asked for.
type analyzers struct {
	setup      setup
	byLanguage map[lang.Language]analysis.Analyzer
	joiner     join.Joiner
	diagnoses  map[diagnosed]diagnosis
}

func newAnalyzers(s setup) *analyzers {
	return &analyzers{setup: s, byLanguage: map[lang.Language]analysis.Analyzer{}}
}

func (a *analyzers) of(l lang.Language) analysis.Analyzer {
	if a.byLanguage[l] == nil {
		a.byLanguage[l] = a.setup.newAnalyzer(l)
	}
	return a.byLanguage[l]
}

func (s setup) newAnalyzer(l lang.Language) analysis.Analyzer {
	server := s.user.Server(l.Info().Name)
	if own, ok := l.(lang.InProcess); ok && server == "" {
		return own.NewAnalyzer(program.Project{Root: s.root, Trusted: s.trusted}, s.tags)
	}
	return serverfacts.New(serverfacts.Options{
		Language: l,
		Guests:   s.languages.GuestsOf(l),
		Root:     s.root,
		Trusted:  s.trusted,
		Server:   server,
	})
}

func (a *analyzers) close() error {
	if a == nil {
		return nil
	}
	var err error
	for _, analyzer := range a.byLanguage {
		err = errors.Join(err, analyzer.Close())
	}
	return err
}

// maxIdle is how long language servers, and what an analyzer holds in memory, are kept
// after the last update.
const maxIdle = 10 * time.Minute

// useAnalyzers returns the analyzers for an update, whose caller holds ix.work.
func (ix *Indexer) useAnalyzers(s setup) *analyzers {
	if ix.analyzers == nil || ix.analyzers.setup.key != s.key {
		_ = ix.analyzers.close() // they are ended whether or not they go quietly
		ix.analyzers = newAnalyzers(s)
	}
	return ix.analyzers
}

// resetIdleTimer starts the wait for the analyzers to be idle. Its caller holds ix.work.
func (ix *Indexer) resetIdleTimer() {
	if ix.idle == nil {
		ix.idle = time.AfterFunc(maxIdle, func() { _ = ix.closeAnalyzers() })
	}
	ix.idle.Reset(maxIdle)
}

func (ix *Indexer) closeAnalyzers() error {
	ix.work.Lock()
	defer ix.work.Unlock()
	if ix.idle != nil {
		ix.idle.Stop()
	}
	a := ix.analyzers
	ix.analyzers = nil
	return a.close()
}
