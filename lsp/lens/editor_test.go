package lens

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sourcegraph/go-lsp"

	"ripple/lsp/protocol"
)

// An editor is the other end of a server that runs on a real engine.
type editor struct {
	*testing.T
	in     io.WriteCloser
	out    chan *message
	result chan error // of Serve
	lastID int
	heard  []*message // all but the replies
}

func connect(t *testing.T) *editor {
	t.Setenv("RIPPLE_HOME", t.TempDir())
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	e := &editor{T: t, in: in, out: make(chan *message, 10000), result: make(chan error, 1)}
	go func() {
		e.result <- Serve(t.Context(), serverIn, serverOut, Options{Version: "test"})
		close(e.result)
		serverOut.Close()
	}()
	go func() {
		for r := bufio.NewReader(out); ; {
			body, err := readFrame(r)
			if err != nil {
				return
			}
			m, _ := parse(body)
			e.out <- m
		}
	}()
	t.Cleanup(func() {
		in.Close()
		<-e.result
	})
	return e
}

const able = `{
	"workspace": {"codeLens": {"refreshSupport": true}},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}},
	"textDocument": {"hover": {"contentFormat": ["markdown"]}}
}`

// start returns an editor with some capabilities and workspace folders.
func start(t *testing.T, capabilities string, dirs ...string) *editor {
	e := connect(t)
	e.ask("initialize", object{
		"capabilities":     json.RawMessage(capabilities),
		"workspaceFolders": asFolders(dirs...),
	}, new(any))
	e.tell("initialized", object{})
	return e
}

func asFolders(dirs ...string) (folders []object) {
	for _, dir := range dirs {
		folders = append(folders, object{"uri": protocol.URI(dir), "name": "a folder"})
	}
	return folders
}

func (e *editor) raw(body string) { fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(body), body) }

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	check(e.T, err)
	e.raw(string(body))
}

func (e *editor) tell(method string, params object) {
	e.send(object{"method": method, "params": params})
}

// until reads up to the first message of a method, or with none up to the first reply.
// It grants whatever the server asks meanwhile.
func (e *editor) until(method string) *message {
	e.Helper()
	for {
		select {
		case m := <-e.out:
			if !m.isReply() {
				e.heard = append(e.heard, m)
			}
			if !m.isReply() && m.ID != nil {
				e.send(object{"id": m.ID, "result": object{"success": true}})
			}
			if m.Method == method {
				return m
			}
		case <-time.After(2 * time.Minute):
			e.Fatalf("the server never sent %q", method)
		}
	}
}

func (e *editor) request(method string, params object) *message {
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	return e.until("")
}

func (e *editor) ask(method string, params object, result any) {
	e.Helper()
	reply := e.request(method, params)
	if reply.Error != nil {
		e.Fatalf("%s: %v", method, reply.Error)
	}
	check(e.T, json.Unmarshal(reply.Result, result))
}

func document(path string) object { return object{"uri": protocol.URI(path)} }

func (e *editor) open(path, text string) {
	e.tell("textDocument/didOpen", object{"textDocument": object{"uri": protocol.URI(path), "text": text}})
}

func (e *editor) lenses(path string) (lenses []codeLens) {
	e.Helper()
	e.ask("textDocument/codeLens", object{"textDocument": document(path)}, &lenses)
	return lenses
}

func spell(r lsp.Range) string {
	return fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Character, r.End.Character)
}

func (e *editor) titles(path string) (titles []string) {
	for _, lens := range e.lenses(path) {
		titles = append(titles, spell(lens.Range)+" "+lens.Command.Title)
	}
	return titles
}

func (e *editor) expect(path string, want ...string) {
	e.Helper()
	if got := e.titles(path); !slices.Equal(got, want) {
		e.Fatalf("%s has the lenses %q, want %q", filepath.Base(path), got, want)
	}
}

// refreshTo asks again after each refresh, as an editor does, until it sees some lenses.
func (e *editor) refreshTo(path string, want ...string) {
	e.Helper()
	for ok := false; !ok; {
		if !slices.ContainsFunc(e.heard, func(m *message) bool { return m.Method == "workspace/codeLens/refresh" }) {
			e.until("workspace/codeLens/refresh")
		}
		e.heard = nil
		got := e.titles(path)
		e.Logf("after a refresh: %q", got)
		ok = slices.Equal(got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), 0o600))
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// repository returns a new Go module with some files, all committed.
func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a shop é")
	write(t, filepath.Join(dir, "go.mod"), "module shop\n\ngo 1.22\n")
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	git(t, dir, "init")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--no-gpg-sign", "--message", "Begin")
	return dir
}
