package record

// This file stores a record: in the user's state folder, one for all the worktrees of a repository,
// or in a file that is taken elsewhere. Both have one form, of a heading line, the fields and a checksum.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/prose"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
	"ripple/index"
	"ripple/internal/codec"
)

const (
	heading = "ripple record "
	version = "1"
)

// The errors of a record that cannot be used.
var (
	ErrDamaged = errors.New("it is damaged")
	errForeign = errors.New("it is of another project, as most of its files are not in this one")
)

// Path returns where the record of a project is kept.
func Path(root string) (string, error) {
	dir, err := home.State()
	sum := sha256.Sum256([]byte(cmp.Or(git.CommonDir(root), root)))
	return filepath.Join(dir, "records", fmt.Sprintf("%x.record", sum[:12])), err
}

// Load returns the record of a project, which has no runs if there is none.
func Load(snapshot *workspace.Snapshot) (*Record, error) {
	return load(snapshot.Root(), func(data []byte) (*Record, error) { return Decode(data, snapshot) })
}

func load(root string, decode func([]byte) (*Record, error)) (*Record, error) {
	path, err := Path(root)
	if err != nil {
		return new(Record), nil //nolint:nilerr // without a folder, nothing was ever stored
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(Record), nil
	}
	var r *Record
	if err == nil {
		r, err = decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("the record %s cannot be used: %w", path, err)
	}
	return r, nil
}

// Add merges a record into that of a project, and returns the result. One that is damaged is replaced, but
// not one of a later ripple. Runs that do not fit this checkout are kept, as they may fit another worktree or branch.
func Add(ctx context.Context, snapshot *workspace.Snapshot, more *Record) (*Record, error) {
	path, err := Path(snapshot.Root())
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	defer lock.Close()
	r, err := load(snapshot.Root(), decodeAny)
	if errors.Is(err, ErrDamaged) {
		r = new(Record)
	} else if err != nil {
		return nil, err
	}
	r.Merge(more)
	return r, home.WriteFile(path, r.Encode())
}

// Is reports whether some data is meant to be a record.
func Is(data []byte) bool { return bytes.HasPrefix(data, []byte(heading)) }

// Encode returns the stored form.
func (r *Record) Encode() []byte {
	data := append([]byte(heading+version+"\n"), codec.Encode(r, codeRecord)...)
	return binary.LittleEndian.AppendUint64(data, xxhash.Sum64(data))
}

// Decode returns the record in a stored form, if that is sound and is of a project.
func Decode(data []byte, snapshot *workspace.Snapshot) (*Record, error) {
	r, err := decodeAny(data)
	if err != nil {
		return nil, err
	}
	if len(r.Runs) > 0 && !slices.ContainsFunc(r.Runs, func(run Run) bool { return run.fits(snapshot) }) {
		return nil, errForeign
	}
	return r, nil
}

// decodeAny is [Decode] for a record of any project.
func decodeAny(data []byte) (*Record, error) {
	const sumSize = 8
	line, fields, _ := bytes.Cut(data, []byte("\n"))
	if !Is(line) || len(fields) < sumSize {
		return nil, ErrDamaged
	}
	if own := string(line[len(heading):]); own != version {
		return nil, fmt.Errorf("its format is version %q, and this ripple reads %s", prose.Clip(own, 10), version)
	}
	end := len(data) - sumSize
	if xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, ErrDamaged
	}
	r := codec.Decode(fields[:len(fields)-sumSize], codeRecord)
	if r == nil || !r.hasAllFiles() {
		return nil, ErrDamaged
	}
	return r, nil
}

func (r *Record) hasAllFiles() bool {
	isMissing := func(n int) bool { return n < 0 || n >= len(r.files) }
	return !slices.ContainsFunc(r.Runs, func(run Run) bool { return slices.ContainsFunc(run.files, isMissing) })
}

// fits reports whether a project has most of the files that a run watched.
func (r *Run) fits(snapshot *workspace.Snapshot) bool {
	found := 0
	for _, path := range r.watched {
		if _, ok := snapshot.Entry(path); ok {
			found++
		}
	}
	return 2*found >= len(r.watched)
}

// The layouts of version 1. Any change to them is a new version, and this one must still be read.

func codeRecord(c *codec.Codec, r *Record) {
	codec.List(c, &r.files, codeFile)
	codec.List(c, &r.Runs, codeRun)
}

func codeFile(c *codec.Codec, f *file) {
	codec.String(c, &f.path)
	codec.Number(c, &f.hash)
	codec.Number(c, &f.stamp)
	codec.List(c, &f.symbols, codeSymbol)
}

func codeSymbol(c *codec.Codec, s *symbol) {
	codec.String(c, &s.name)
	codec.Number(c, &s.heading)
	codec.Number(c, &s.code)
	codec.Bool(c, &s.isCallable)
	codec.Bool(c, &s.caching.IsWrapped)
	codec.Bool(c, &s.caching.IsSetUp)
	codec.Bool(c, &s.caching.IsGeneric)
	codec.List(c, &s.caching.Fills, codec.Number)
}

func codeRun(c *codec.Codec, r *Run) {
	milliseconds := int(r.Time.UnixMilli())
	codec.Number(c, &milliseconds)
	r.Time = time.UnixMilli(int64(milliseconds))
	codec.String(c, &r.Language)
	codec.Bool(c, &r.IsReported)
	codec.List(c, &r.files, codec.Number)
	codec.List(c, &r.watched, codec.String)
	codec.List(c, &r.unmeasured, codeRef)
	codec.List(c, &r.Tests, codeTest)
	codec.List(c, &r.traces, codeTrace)
}

func codeRef(c *codec.Codec, ref *index.Ref) {
	codec.String(c, &ref.Path)
	codec.String(c, &ref.Name)
}

func codeTest(c *codec.Codec, t *Test) {
	codeRef(c, &t.Ref)
	codec.Bool(c, &t.Proven)
	codec.Bool(c, &t.Isolated)
	codec.Bool(c, &t.Renewed)
}

func codeTrace(c *codec.Codec, t *Trace) {
	codeRef(c, &t.Ref)
	codec.List(c, &t.Loading, codec.String)
	codec.Bool(c, &t.ForAll)
	codec.Bytes(c, &t.tests)
}
