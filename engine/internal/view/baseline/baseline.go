// Package baseline saves the state of a working tree, and says how the tree has come
// to differ from it. Where none was saved, HEAD stands in.
//
// A baseline is one zip file in the user's state folder, replaced by rename. Of a file
// that is binary, oversized or a credential it holds only a fingerprint.
package baseline

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/base/limit"
	"ripple/engine/internal/project/git"
	"ripple/engine/internal/project/workspace"
)

const (
	version      = 1
	manifestName = "manifest.json"
)

// A manifest lists a baseline's files. A text is stored under its fingerprint.
type manifest struct {
	Version int       `json:"version"`
	Root    string    `json:"root"`
	Time    time.Time `json:"time"`
	Files   []entry   `json:"files"`
}

type entry struct {
	Path        []byte `json:"path"` // not a string, as a name need not be UTF-8
	Fingerprint string `json:"fingerprint"`
}

// archivePath returns where the baseline of a project is kept.
func archivePath(root string) (string, error) {
	dir, err := home.State()
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(dir, "baselines", fmt.Sprintf("%x.zip", sum[:12])), err
}

// read returns a file's fingerprint, which is empty if it is absent, and its bytes if it can.
func read(w *workspace.Workspace, path string) (fingerprint string, data []byte) {
	data, err := w.ReadBytes(path)
	if err == nil {
		return fmt.Sprintf("%x", sha256.Sum256(data)), data
	} else if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if info, statErr := w.Stat(path); statErr == nil && info.Mode().IsRegular() {
		return fmt.Sprintf("%d bytes at %d", info.Size(), info.ModTime().UnixNano()), nil
	}
	return err.Error(), nil
}

// Save replaces the project's baseline with the files of a snapshot, and counts them.
func Save(ctx context.Context, w *workspace.Workspace, snapshot *workspace.Snapshot) (files int, err error) {
	path, err := archivePath(w.Root())
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return 0, err
	}
	// The lock lets every writer use one draft, so those that are killed leave no pile of them.
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return 0, err
	}
	defer lock.Close()
	draft, err := os.OpenFile(path+".draft", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	files, err = write(ctx, draft, w, snapshot)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	return files, os.Rename(draft.Name(), path)
}

func write(ctx context.Context, out io.Writer, w *workspace.Workspace, snapshot *workspace.Snapshot) (int, error) {
	archive := zip.NewWriter(out)
	add := func(name string, data []byte) error {
		member, err := archive.Create(name)
		if err == nil {
			_, err = member.Write(data)
		}
		return errors.Join(err, ctx.Err())
	}
	m := manifest{Version: version, Root: w.Root(), Time: time.Now()}
	stored := map[string]bool{}
	for _, path := range snapshot.Paths() {
		fingerprint, data := read(w, path)
		if fingerprint == "" {
			continue
		}
		m.Files = append(m.Files, entry{[]byte(path), fingerprint})
		if _, err := snapshot.Decode(data); data == nil || err != nil || stored[fingerprint] || w.Credential(path) {
			continue
		}
		stored[fingerprint] = true
		if err := add(fingerprint, data); err != nil {
			return 0, err
		}
	}
	data, err := json.Marshal(m)
	if err == nil {
		err = add(manifestName, data)
	}
	return len(m.Files), errors.Join(err, archive.Close())
}

// A Base is what a tree is compared with, and how the tree may differ from it.
type Base struct {
	Note        string // a sentence that says which it is
	Differences []git.Difference
}

// ErrNone is the error when there is nothing to compare with.
var ErrNone = errors.New("there is no baseline and no commit to compare with: run `ripple mark` to save the present state as one")

// Compare compares a snapshot with the baseline, or else with HEAD.
func Compare(ctx context.Context, w *workspace.Workspace, snapshot *workspace.Snapshot, trusted bool) (Base, error) {
	path, err := archivePath(w.Root())
	if err != nil {
		return Base{}, err
	}
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) {
		return compareWithHead(ctx, w, trusted)
	}
	var base Base
	if err == nil {
		defer archive.Close()
		base, err = compare(ctx, archive, w, snapshot)
	}
	if err != nil && ctx.Err() == nil {
		return Base{}, fmt.Errorf("cannot read the baseline %s: %w; run `ripple mark` to replace it", path, err)
	}
	return base, err
}

func compare(ctx context.Context, archive fs.FS, w *workspace.Workspace, snapshot *workspace.Snapshot) (Base, error) {
	var m manifest
	data, err := readMember(archive, manifestName)
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		return Base{}, err
	} else if m.Version != version {
		return Base{}, fmt.Errorf("its format is version %d, and this ripple reads version %d", m.Version, version)
	}
	paths := slices.Clone(snapshot.Paths())
	saved := map[string]string{}
	for _, e := range m.Files {
		if !filepath.IsLocal(string(e.Path)) {
			return Base{}, fmt.Errorf("it lists %q, which is no path in a project", e.Path)
		}
		paths = append(paths, string(e.Path))
		saved[string(e.Path)] = e.Fingerprint
	}
	slices.Sort(paths)

	base := Base{Note: "Compared with the baseline of " + m.Time.Format(time.RFC3339) + "."}
	for _, path := range slices.Compact(paths) {
		if ctx.Err() != nil {
			return Base{}, ctx.Err()
		}
		if now, _ := read(w, path); now == saved[path] {
			continue
		}
		d := git.Difference{Path: path}
		if saved[path] != "" {
			if d.Old, err = readMember(archive, saved[path]); errors.Is(err, fs.ErrNotExist) {
				d.Lost = true
			} else if err != nil {
				return Base{}, err
			}
		}
		base.Differences = append(base.Differences, d)
	}
	return base, nil
}

// readMember is like [fs.ReadFile], but does not allocate the size that a damaged archive claims.
func readMember(archive fs.FS, name string) ([]byte, error) {
	member, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer member.Close()
	return io.ReadAll(member)
}

func compareWithHead(ctx context.Context, w *workspace.Workspace, trusted bool) (Base, error) {
	repo, err := w.Git(trusted)
	if err != nil {
		return Base{}, ErrNone
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if errors.Is(err, git.ErrMissing) || err == nil && head.Base == "" {
		return Base{}, ErrNone
	} else if err != nil {
		return Base{}, err
	}
	differences, err := repo.Differences(ctx, head.Base, limit.FileSize)
	return Base{"Compared with HEAD, as there is no baseline; `ripple mark` saves one.", differences}, err
}
