package client

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// A process is a server with all that it starts.
type process struct {
	cmd    *exec.Cmd
	stdin  io.Writer
	stdout io.Reader
	stderr tail
	kill   func()        // ends them all; it may be called again
	exited chan struct{} // closed once the server itself has gone
}

func startProcess(options Options) (*process, error) {
	cmd := exec.Command(options.Command[0], options.Command[1:]...)
	p := &process{cmd: cmd, exited: make(chan struct{})}
	// Wait would close a pipe from StdoutPipe before its last bytes are read.
	stdout, serverOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer serverOut.Close()
	cmd.Env = options.Env
	cmd.Dir = options.Dir
	cmd.Stdout = serverOut
	cmd.Stderr = &p.stderr
	cmd.WaitDelay = 200 * time.Millisecond // a descendant may hold standard error open

	var killAll func()
	if p.stdin, err = cmd.StdinPipe(); err == nil {
		killAll, err = startConfined(cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	killAll = sync.OnceFunc(killAll)
	p.stdout = stdout
	p.kill = func() {
		killAll()
		stdout.Close()
	}
	go func() {
		_ = cmd.Wait() // state reports the outcome
		killAll()
		close(p.exited)
	}()
	return p, nil
}

// state says how the server ended, once it has.
func (p *process) state() string { return p.cmd.ProcessState.String() }

// A tail keeps the last bytes that were written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 400
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, p[max(0, len(p)-keep):]...)
	t.last = t.last[max(0, len(t.last)-keep):]
	return len(p), nil
}

// String returns the last two lines of those bytes, as one. What comes before is mostly a log.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(t.last), ""), func(r rune) bool {
		return r == '\n' || r == '\r'
	})
	return strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-2, 0):], " ")), " ")
}
