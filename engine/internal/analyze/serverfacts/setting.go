package serverfacts

import (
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
)

// This file finds the server and the libraries, and tells when they have changed.

// choices are what stays the same for as long as an analyzer lives.
type choices struct {
	lang.Household
	servers   *servers.Description
	project   program.Project
	preferred string // the server's name, or empty for the best one present

	syntaxFirst func(path string) bool // see [servers.Answers]; nil if the checker is asked about every name
}

// A setting is all that facts depend on, apart from source files.
type setting struct {
	choices
	server  *servers.Server
	missing error // why there is no server
	setup   lang.Setup
	rules   *sketch.Rules // nil until they are needed

	inputs uint64 // what the setting was made from; it changes more often than the basis
	basis  uint64 // a hash of the setting that is the same in every checkout
}

func (a *analyzer) findServer() (*servers.Server, error) {
	return a.servers.Find(a.preferred, a.project)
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
	if find := a.Language.Resolving().Dependencies; find != nil {
		return find(a.project, strings.Split(string(memo), "\x00"))
	}
	return nil
}

func identify(server *servers.Server, missing error) uint64 {
	if missing != nil {
		return checksum.String(0, missing.Error())
	}
	hash := checksum.String(0, server.String())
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
		if a.Language.Info().IsConfig(path) {
			hash, _ := job.Tree.Hash(path)
			configs = append(configs, path)
			inputs = checksum.Mix(inputs, hash)
		}
	}
	job.Memo = []byte(strings.Join(configs, "\x00"))
	a.located = location{}
	inputs = checksum.Mix(inputs, a.Environment(job.Memo))
	if a.setting != nil && a.setting.inputs == inputs {
		return
	}
	s := &setting{choices: a.choices, inputs: inputs}
	s.server, s.missing = a.findServer()
	s.setup = a.Language.Setup(job.Tree, a.project, s.server)
	s.basis = identify(s.server, s.missing)
	hashed := []map[string]string{s.setup.Files, s.setup.Links}
	if s.setup.Basis != nil {
		hashed = []map[string]string{s.setup.Basis}
	}
	for _, entries := range hashed {
		for _, path := range slices.Sorted(maps.Keys(entries)) {
			text := strings.ReplaceAll(entries[path], a.project.Root, "")
			s.basis = checksum.String(checksum.String(s.basis, path), text)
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
