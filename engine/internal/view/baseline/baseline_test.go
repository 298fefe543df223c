package baseline

import (
	"archive/zip"
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ripple/engine/internal/base/home"
	"ripple/engine/internal/lang/builtin"
	"ripple/engine/internal/project/workspace"
)

// stored returns a project whose baseline is the sample: a.txt as "one\n", same.txt and .env.
func stored(t *testing.T) (w *workspace.Workspace, snapshot *workspace.Snapshot, path string) {
	t.Setenv("RIPPLE_HOME", t.TempDir())
	w = workspace.New(t.TempDir(), t.TempDir(), builtin.Languages())
	t.Cleanup(w.Close)
	path, _ = archivePath(w.Root())
	sample, _ := os.ReadFile("testdata/v1.zip")
	for name, data := range map[string]string{path: string(sample), filepath.Join(w.Root(), "a.txt"): "two\n", filepath.Join(w.Root(), "same.txt"): "same\n"} {
		if err := home.WriteCache(name, []byte(data)); err != nil {
			t.Fatal(err)
		}
	}
	snapshot, err := w.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return w, snapshot, path
}

func wantSample(t *testing.T, w *workspace.Workspace, snapshot *workspace.Snapshot) {
	t.Helper()
	base, err := Compare(t.Context(), w, snapshot, false)
	if d := base.Differences; err != nil || len(d) != 2 || d[0].Path != ".env" || !d[0].Lost || d[0].Old != nil || string(d[1].Old) != "one\n" {
		t.Errorf("got %+v, %v", base, err)
	}
}

func TestVersion1IsStillRead(t *testing.T) {
	w, snapshot, _ := stored(t)
	wantSample(t, w, snapshot)
}

// A stopping context ends after its first few looks.
type stopping struct {
	context.Context
	looks *int
}

func (s stopping) Err() error {
	*s.looks--
	if *s.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestUnfinishedSaveLeavesTheOldBaseline(t *testing.T) {
	w, snapshot, path := stored(t)
	for looks := range 3 {
		if _, err := Save(stopping{t.Context(), new(looks)}, w, snapshot); err == nil {
			t.Fatalf("the save ended before look %d", looks)
		}
		_ = os.WriteFile(path+".draft", []byte(strings.Repeat("left by a killed process", 999)), 0o600)
		wantSample(t, w, snapshot)
	}
	if _, err := Save(t.Context(), w, snapshot); err != nil {
		t.Fatal(err)
	}
	if base, err := Compare(t.Context(), w, snapshot, false); err != nil || len(base.Differences) > 0 {
		t.Errorf("after a whole save: %+v, %v", base, err)
	}
}

func TestDamageIsAnErrorAndNotNoChange(t *testing.T) {
	w, snapshot, path := stored(t)
	_ = os.Truncate(path, 100)
	if _, err := Compare(t.Context(), w, snapshot, false); err == nil || !strings.Contains(err.Error(), "ripple mark") {
		t.Errorf("got %v", err)
	}
}

func TestClaimedSizeIsNotAllocated(t *testing.T) {
	w, snapshot, path := stored(t)
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: manifestName, UncompressedSize64: 1 << 60})
	_ = archive.Close() // a buffer cannot fail
	_ = os.WriteFile(path, data.Bytes(), 0o600)
	if _, err := Compare(t.Context(), w, snapshot, false); err == nil || !strings.Contains(err.Error(), "ripple mark") {
		t.Errorf("got %v", err)
	}
}
