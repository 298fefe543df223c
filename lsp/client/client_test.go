//go:build unix

package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// script returns a server that answers initialize and then runs a shell script.
func script(rest string) Options {
	const answer = `{"id":1,"result":{}}`
	greet := fmt.Sprintf(`read _; printf 'Content-Length: %d\r\n\r\n%s'; `, len(answer), answer)
	return Options{Command: []string{"/bin/sh", "-c", greet + rest}, Root: os.TempDir()}
}

func TestCancelledCallReturns(t *testing.T) {
	c, err := Start(t.Context(), script("sleep 600")) // it reads nothing more
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := c.Call(ctx, "large", strings.Repeat("x", 1<<20), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}

// The server's child holds a named pipe open, which ends when the child does.
func TestNoDescendantOutlivesAKilledParent(t *testing.T) {
	const variable = "RIPPLE_TEST_PIPE"
	if os.Getenv(variable) != "" {
		if _, err := Start(t.Context(), script(`(echo alive; exec sleep 600) >"$`+variable+`" & sleep 600`)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour)
	}
	path := t.TempDir() + "/pipe"
	if err := exec.Command("mkfifo", path).Run(); err != nil {
		t.Fatal(err)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+path)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	if line, err := bufio.NewReader(pipe).ReadString('\n'); line != "alive\n" {
		t.Fatalf("read %q, %v", line, err)
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it was killed
	watchdog := time.AfterFunc(time.Minute, func() { pipe.Close() })
	defer watchdog.Stop()
	if _, err := io.ReadAll(pipe); err != nil {
		t.Errorf("the server's child is still running: %v", err)
	}
}
