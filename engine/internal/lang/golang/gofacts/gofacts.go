// Package gofacts draws facts from Go source with go/types, in process.
//
// It checks each package with the bodies of only the files that are stale, against
// the declarations of what they import. It compiles nothing, downloads nothing and
// runs no cgo. Files for other systems and tags are checked in a build that has them.
//
// It cannot see calls made by reflection, through //go:linkname, from assembly or
// from C, nor who calls a function value after it has been passed on.
package gofacts

import (
	"bytes"
	"context"
	"encoding/json"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ripple/engine/internal/base/bug"
	"ripple/engine/internal/base/checksum"
	"ripple/engine/internal/base/stamp"
	"ripple/engine/internal/lang/analysis"
)

// Options configure the analyzer.
type Options struct {
	Tags []string // build tags that count as set

	// FindGo returns the path of a go command that may be run, or "".
	FindGo func() string
}

// New returns an analyzer of Go.
func New(options Options) analysis.Analyzer { return &analyzer{options: options} }

type analyzer struct {
	options Options

	memo     memo // as last decoded
	memoData []byte

	// What follows makes the next update quick, and is valid for one key.
	key          uint64
	dependencies *dependencies
	units        map[uint64]*unit
	files        map[string]*goFile
}

// memo is the analyzer's note between processes.
type memo struct {
	Tools  toolchain
	Probes []string
	Stamp  uint64 // of the probes, when Tools was found
}

func (m *memo) stamp() uint64 {
	var sum uint64
	for _, name := range goVariables {
		sum = checksum.String(sum, os.Getenv(name))
	}
	for _, probe := range m.Probes {
		sum = checksum.Mix(sum, stamp.Of(probe).Sum())
	}
	return sum
}

func decodeMemo(data []byte) (m memo) {
	_ = json.Unmarshal(data, &m) // without a memo, everything is looked up again
	return m
}

func (a *analyzer) Environment(data []byte) uint64 {
	if !bytes.Equal(data, a.memoData) {
		a.memo = decodeMemo(data)
		a.memoData = data
	}
	m := &a.memo
	sum := checksum.String(m.stamp(), strings.Join(a.options.Tags, " "))
	if m.Tools.Binary == "" {
		sum = checksum.String(sum, a.options.FindGo())
	}
	return sum
}

func (a *analyzer) Close() error {
	*a = analyzer{options: a.options}
	return nil
}

func (a *analyzer) Update(ctx context.Context, job *analysis.Job) error {
	p, tasks, err := a.plan(ctx, job, func(f *goFile) bool { return !f.current(job.Previous[f.path]) })
	if err != nil || len(tasks) == 0 {
		return err
	}
	for _, t := range tasks {
		for _, f := range t.stale {
			job.Stale(f.path)
		}
	}
	return a.run(ctx, p, queue{tasks: tasks, wanted: job.Wanted}, func(x *extractor) { job.Emit(x.extract()) })
}

// plan reads a job's files, and returns the tasks that check some of them.
func (a *analyzer) plan(ctx context.Context, job *analysis.Job, isWanted func(*goFile) bool) (*project, []*task, error) {
	p := a.open(ctx, job)
	if err := p.loadFiles(ctx, job, a.files); err != nil {
		return nil, nil, err
	}
	job.Memo = a.refreshKey(p)
	p.setKeys(a.key)

	a.files = map[string]*goFile{}
	var tasks []*task
	for _, dir := range p.order {
		var wanted []*goFile
		for _, f := range dir.files {
			a.files[f.path] = f
			if isWanted(f) {
				wanted = append(wanted, f)
			}
		}
		tasks = append(tasks, p.tasks(dir, wanted)...)
	}
	return p, tasks, nil
}

// open finds the toolchain and the modules.
func (a *analyzer) open(ctx context.Context, job *analysis.Job) *project {
	m := decodeMemo(job.Memo)
	if m.Tools.Binary == "" || m.Stamp != m.stamp() {
		m.Tools = findToolchain(ctx, a.options.FindGo())
	}
	goVersion, _, _ := strings.Cut(m.Tools.GOVERSION, " ")
	usual := build{system: m.Tools.GOOS, arch: m.Tools.GOARCH, goVersion: version.Lang(goVersion)}
	for _, tag := range a.options.Tags {
		if !usual.has(tag) {
			usual = usual.flip(tag)
		}
	}
	return &project{
		tree:    job.Tree,
		modules: loadModules(job.Tree, m.Tools),
		usual:   usual,
		folders: map[string]*folder{},
	}
}

// refreshKey works out the key of all that lies outside the project's Go files, drops
// what a new key makes obsolete, and returns the memo by which to watch it.
func (a *analyzer) refreshKey(p *project) []byte {
	tools := p.modules.tools
	editable := goFilesUnder(p.modules.editable)
	unindexed := goFilesUnder(p.unindexedImports())
	m := memo{
		Tools: tools,
		Probes: slices.Concat(
			[]string{tools.Binary, tools.GOENV, filepath.Join(tools.GOROOT, "VERSION")},
			p.modules.probes, editable, unindexed),
	}
	m.Stamp = m.stamp()

	key := checksum.String(p.modules.key, p.usual.flipped)
	for _, file := range editable {
		key = checksum.Mix(key, stamp.Of(file).Sum())
	}
	for _, file := range unindexed { // by content, which is the same in another clone
		if data, err := os.ReadFile(file); err == nil {
			key = checksum.String(key, string(data))
		}
	}
	if key != a.key {
		*a = analyzer{options: a.options, key: key}
	}
	data, _ := json.Marshal(m) // it holds only strings and numbers
	return data
}

// goFilesUnder lists the folders and Go files in some trees.
func goFilesUnder(dirs []string) (files []string) {
	for _, dir := range dirs {
		// It skips what it cannot read.
		_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				files = append(files, name) // it may yet be made
			case entry.IsDir() && name != dir && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.IsDir() || entry.Type().IsRegular() && strings.HasSuffix(name, ".go"):
				files = append(files, name)
			}
			return nil
		})
	}
	return files
}

// maxKeptUnits is how many units a folder may average before those of its
// earlier states are dropped, along with the rest.
const maxKeptUnits = 3

// run checks the packages of some tasks, and then hands on each of their files.
func (a *analyzer) run(ctx context.Context, p *project, q queue, finish func(*extractor)) error {
	if a.dependencies == nil {
		a.dependencies = newDependencies(p.modules, p.usual, a.key)
	}
	imp := &importer{
		project:      p,
		dependencies: a.dependencies,
		other:        map[uint64]*unit{},
		seen:         map[view]map[*folder]*unit{},
	}
	kept := a.dependencies.prepare(imp.outsidePlaces(q.tasks))
	if !kept || a.units == nil || len(a.units) > maxKeptUnits*len(p.order) {
		a.units = map[uint64]*unit{}
	}
	imp.kept = a.units

	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2 * runtime.GOMAXPROCS(0)) // some wait for their imports
	for q.tasks = imp.byBuild(q.tasks); ctx.Err() == nil && len(q.tasks) > 0; {
		t := q.next()
		imports, err := imp.importsOf(t)
		group.Go(func() (failure error) {
			defer bug.Recover(&failure)
			if err != nil {
				return err
			}
			return t.run(ctx, imports, finish)
		})
	}
	interrupted := ctx.Err()
	if err := group.Wait(); err != nil {
		return err
	}
	if interrupted == nil {
		a.dependencies.save()
	}
	return interrupted
}
