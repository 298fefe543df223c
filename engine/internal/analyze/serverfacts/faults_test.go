package serverfacts

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sourcegraph/go-lsp"
	"github.com/sourcegraph/jsonrpc2"

	"ripple/engine/internal/base/source"
	"ripple/engine/internal/lang/analysis"
	"ripple/index"
)

// faultVariable makes the test program a server with the named fault.
const faultVariable = "RIPPLE_TEST_FAULT"

// serveFaultily resolves every name to the function on its file's first line.
func serveFaultily(fault string) {
	var loading, began atomic.Bool
	progress := func(ctx context.Context, conn *jsonrpc2.Conn, kind string) {
		loading.Store(kind == "begin")
		_ = conn.Notify(ctx, "$/progress", map[string]any{"token": 1, "value": map[string]string{"kind": kind}})
	}
	handler := func(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		if request.Method != "textDocument/definition" {
			return struct{}{}, nil
		}
		var params lsp.TextDocumentPositionParams
		if err := json.Unmarshal(*request.Params, &params); err != nil {
			return nil, err
		}
		isProbe := strings.Contains(string(params.TextDocument.URI), "probe")
		switch name, file, _ := strings.Cut(fault, ":"); name {
		case "crash once":
			if os.Remove(file) == nil {
				os.Exit(3)
			}
		case "crash":
			fmt.Fprintln(os.Stderr, "out of memory")
			os.Exit(3)
		case "crash at":
			if strings.Contains(string(params.TextDocument.URI), file) {
				os.Exit(3)
			}
		case "hang":
			time.Sleep(time.Hour)
		case "garbage":
			fmt.Println("Debugger attached.")
		case "silence":
			return []lsp.Location{}, nil
		case "refuse":
			if !isProbe {
				return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: "panic"}
			}
		case "load":
			if !began.Swap(true) {
				progress(ctx, conn, "begin")
				time.AfterFunc(300*time.Millisecond, func() { progress(ctx, conn, "end") })
			}
			if loading.Load() && !isProbe {
				return nil, nil
			}
		}
		name := lsp.Position{Character: len("def ")}
		return lsp.Location{URI: params.TextDocument.URI, Range: lsp.Range{Start: name, End: name}}, nil
	}
	stdio := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	<-jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(stdio, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(handler)).DisconnectNotify()
}

// newFaultyHarness puts this program on PATH as a server for Python.
func newFaultyHarness(t *testing.T, fault string) *harness {
	if runtime.GOOS == "windows" {
		t.Skip("needs a symbolic link")
	}
	program, err := os.Executable()
	dir := t.TempDir()
	if err != nil || os.Symlink(program, filepath.Join(dir, "ty")) != nil {
		t.Fatal("cannot link to the test program")
	}
	t.Setenv("PATH", dir)
	t.Setenv(faultVariable, fault)
	tree := newTree(t, map[string]string{"a.py": "def f(): ...\ndef g():\n    f()\n"})
	a := newAnalyzer(Options{Language: languages.Named("python"), Root: tree.root, Server: "ty"})
	a.syntaxFirst = nil // or else the server would be asked nothing about so plain a file
	return harnessFor(t, a, languages.Named("python"), tree)
}

func TestFailingServerIsAnErrorAndEdgesAreKept(t *testing.T) {
	for fault, want := range map[string]string{
		"crash":   "ended early (exit status 3); its last words: out of memory",
		"hang":    "gave no answer for",
		"garbage": `printed "Debugger attached.", which is not LSP`,
		"silence": "does not resolve names",
	} {
		t.Run(fault, func(t *testing.T) {
			h := newFaultyHarness(t, "none")
			h.update(t)
			if err := h.analyzer.Close(); err != nil {
				t.Fatal(err)
			}

			t.Setenv(faultVariable, fault)
			if fault == "hang" {
				h.analyzer.(*analyzer).connection.patience = 500 * time.Millisecond
			}
			h.tree.files["a.py"] = source.New(h.tree.files["a.py"].Content + "def h():\n    f()\n")
			if err := h.tryUpdate(t); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "ty failed 3 times") {
				t.Errorf("the error is %v, want one with %q", err, want)
			}
			if h.expect(t, "want: g -> call a.py:f"); !h.facts["a.py"].Pending {
				t.Error("the facts are not pending")
			}

			t.Setenv(faultVariable, "none")
			h.analyzer.(*analyzer).connection.patience = time.Minute
			h.update(t)
			h.expect(t, "want: h -> call a.py:f")
		})
	}
}

func TestPassingFaultsAreOutlasted(t *testing.T) {
	token := filepath.Join(t.TempDir(), "token")
	writeFile(t, token, "")
	for _, fault := range []string{"crash once:" + token, "load"} {
		h := newFaultyHarness(t, fault)
		h.update(t)
		h.expect(t, "want: g -> call a.py:f")
	}
}

func TestAFileThatKillsTheServerCostsNoOther(t *testing.T) {
	for fatal, want := range map[string]int{"m001.py": batchSize + 5, "/m0": 1} {
		h := newFaultyHarness(t, "crash at:"+fatal)
		for i := range batchSize + 5 {
			h.tree.files[fmt.Sprintf("m%03d.py", i)] = source.New("def f(): ...\nf()\n")
		}
		if err := h.tryUpdate(t); err == nil || !strings.Contains(err.Error(), "ended early") {
			t.Errorf("the error is %v", err)
		}
		if len(h.resolved) != want || !h.facts["m001.py"].Pending {
			t.Errorf("with a crash at %s, want %d files resolved, not %v", fatal, want, h.resolved)
		}
	}
}

func TestRefusalIsAGap(t *testing.T) {
	h := newFaultyHarness(t, "refuse")
	h.update(t)
	h.expect(t, "want: a.py GAP ty gave an error for some of the names, so uses may be missing")
}

func TestWantedFilesComeFirst(t *testing.T) {
	h := newFaultyHarness(t, "none")
	for i := range 3 * batchSize {
		h.tree.files[fmt.Sprintf("m%03d.py", i)] = source.New("def f(): ...\n")
	}
	h.tree.files["z.py"] = source.New("def f(): ...\ndef needle(): ...\n")
	h.wanted = []string{"needle"}
	h.update(t)
	if at := slices.Index(h.resolved, "z.py"); at < 0 || at >= batchSize {
		t.Errorf("z.py came at %d of %d", at, len(h.resolved))
	}
}

func TestSyntaxStandsInForServerThatFailsOrIsSlow(t *testing.T) {
	for _, fault := range []string{"crash", "hang"} {
		t.Run(fault, func(t *testing.T) {
			h := newFaultyHarness(t, fault)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			hurry, drafted := make(chan struct{}), make(chan *index.File, 1)
			job := &analysis.Job{Tree: h.tree, Paths: []string{"a.py"}, Hurry: hurry, Stale: func(...string) {}, Wanted: func() []string { return nil }}
			job.Emit = func(file *index.File) { drafted <- file; stop() }
			if fault == "hang" {
				close(hurry)
			}
			if err := h.analyzer.Update(ctx, job); err == nil || len(drafted) == 0 {
				t.Fatalf("the update gave %v, and %d files", err, len(drafted))
			}
			want := []index.Use{{From: 2, To: index.Ref{Path: "a.py", Name: "f"}, Kind: index.Call, Origin: index.BySyntax, Line: 3, Col: 5}}
			if file := <-drafted; !file.Pending || !slices.Equal(file.Uses, want) {
				t.Errorf("the draft is pending: %v, and has the uses %v", file.Pending, file.Uses)
			}
		})
	}
}
