//go:build unix

package lens

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// stall holds back the go command, and so the index, until the returned function is called.
func stall(t *testing.T) (release func()) {
	program, err := exec.LookPath("go")
	check(t, err)
	dir := t.TempDir()
	script := "#!/bin/sh\nuntil [ -e \"$GATE\" ]; do sleep 0.05; done\nexec \"$REAL_GO\" \"$@\"\n"
	check(t, os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o700))
	t.Setenv("GATE", filepath.Join(dir, "gate"))
	t.Setenv("REAL_GO", program)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return func() { write(t, filepath.Join(dir, "gate"), "") }
}

// progress returns the tokens and kinds of the progress so far, with no repeats.
func (e *editor) progress() string {
	var steps []string
	for _, m := range e.heard {
		var params struct {
			Token any
			Value struct{ Kind string }
		}
		if m.Method == "$/progress" && json.Unmarshal(m.Params, &params) == nil && params.Value.Kind != "report" {
			steps = append(steps, fmt.Sprint(params.Token, " ", params.Value.Kind))
		}
	}
	return strings.Join(steps, ", ")
}

func TestIndexingIsShownAndThenReplaced(t *testing.T) {
	dir := repository(t, shop)
	release := stall(t)
	e := start(t, able, dir)
	file := filepath.Join(dir, "total.go")
	e.open(file, total)
	if titles := e.titles(file); len(titles) != 1 || !strings.HasSuffix(titles[0], "indexing…") {
		t.Errorf("while indexing, the lenses are %q", titles)
	}
	e.until("window/workDoneProgress/create")
	e.until("$/progress")
	release()
	for !strings.HasSuffix(e.progress(), "end") {
		e.until("$/progress")
	}
	if got := e.progress(); got != "ripple-1 begin, ripple-1 end" {
		t.Errorf("the progress was %s", got)
	}
	e.refreshTo(file, "2:5-10 "+totalLens)
}

func TestCancellation(t *testing.T) {
	dir := repository(t, shop)
	release := stall(t)
	e := start(t, "{}", dir)
	file := filepath.Join(dir, "total.go")
	e.send(object{
		"id":     "slow",
		"method": "textDocument/codeLens",
		"params": object{"textDocument": document(file), "workDoneToken": 5},
	})
	e.until("$/progress")
	e.tell("$/cancelRequest", object{"id": "slow"})
	if reply := e.until(""); reply.Error == nil || reply.Error.Code != -32800 {
		t.Errorf("got %s and %v", reply.Result, reply.Error)
	}
	if got := e.progress(); got != "5 begin, 5 end" {
		t.Errorf("the progress was %s", got)
	}
	release()
	e.expect(file, "2:5-10 "+totalLens)
}
