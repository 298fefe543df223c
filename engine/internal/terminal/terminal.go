// Package terminal runs a program on this process's standard streams, and lets its
// output be watched on the way. Where a stream is a terminal, the program gets one too.
package terminal

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"sync"
	"time"
)

// A Command is a program to run.
type Command struct {
	Args           []string
	Stdout, Stderr *os.File

	// Watch returns the writer through which output must go to reach a stream.
	Watch func(stream io.Writer) io.Writer

	// Variables are added to those of this process.
	Variables []string

	// Env, if set, returns further variables, given the name of the program's terminal.
	Env func(terminal string) []string

	// Shell is set if the program does its own job control.
	Shell bool
}

// A Status says how a program ended.
type Status struct {
	Code   int       // as a shell would give it
	Signal os.Signal // that killed it, if one did
}

// A process is a command being set up and run.
type process struct {
	Command
	cmd     *exec.Cmd
	outputs []output
	console *console // nil unless the program has a terminal
}

// An output is a pipe or pseudo-terminal, and the stream that it stands in for.
type output struct{ ours, theirs, stream *os.File }

// Run runs the program to its end, and passes signals on to it. An error means that
// it did not start.
func Run(c Command) (Status, error) {
	p := &process{Command: c, cmd: exec.Command(c.Args[0], c.Args[1:]...)}
	if errors.Is(p.cmd.Err, exec.ErrDot) { // the user's own PATH says so
		p.cmd.Err = nil
	}
	p.cmd.Env = append(os.Environ(), c.Variables...)
	defer p.close()
	if err := p.connect(); err != nil {
		return Status{}, err
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, slices.DeleteFunc(slices.Clone(passedOn), signal.Ignored)...)
	defer signal.Stop(signals)
	if err := p.cmd.Start(); err != nil {
		return Status{}, err
	}
	p.console.attach(p)

	ended := make(chan struct{})
	var relays sync.WaitGroup
	for _, o := range p.outputs {
		_ = o.theirs.Close()
		relays.Go(func() { relay(c.Watch(o.stream), o.ours, ended) })
	}
	go func() {
		_ = p.cmd.Wait() // the status is in ProcessState
		close(ended)
	}()
	for {
		select {
		case s := <-signals:
			p.pass(s)
		case <-ended:
			relays.Wait()
			return statusOf(p.cmd.ProcessState), nil
		}
	}
}

// connect gives the program its streams. Two that are one stay one, and so in order.
func (p *process) connect() error {
	stdout, err := p.standIn(p.Stdout)
	stderr := stdout
	if err == nil && !sameFile(p.Stdout, p.Stderr) {
		stderr, err = p.standIn(p.Stderr)
	}
	p.cmd.Stdout, p.cmd.Stderr = stdout, stderr
	if p.cmd.Stdin == nil {
		p.cmd.Stdin = os.Stdin
	}
	return err
}

func (p *process) standIn(stream *os.File) (theirs *os.File, err error) {
	ours, theirs := p.openTerminal(stream)
	if ours == nil {
		if ours, theirs, err = os.Pipe(); err != nil {
			return nil, err
		}
	}
	p.outputs = append(p.outputs, output{ours, theirs, stream})
	return theirs, nil
}

func (p *process) close() {
	p.console.restore()
	for _, o := range p.outputs {
		_ = o.ours.Close()
		_ = o.theirs.Close()
	}
}

func sameFile(a, b *os.File) bool {
	first, err := a.Stat()
	second, otherErr := b.Stat()
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// relay copies output until it ends. A process left in the background may hold it open,
// so once the program has ended, only so much time is spent waiting for more.
func relay(to io.Writer, from *os.File, ended <-chan struct{}) {
	chunks := make(chan []byte)
	stop := make(chan struct{})
	defer close(stop)
	go read(from, chunks, stop)

	patience, allowance := 500*time.Millisecond, 4<<20
	var expired <-chan time.Time
	for patience > 0 && allowance > 0 {
		began := time.Now()
		if ended == nil {
			expired = time.After(patience)
		}
		select {
		case chunk, open := <-chunks:
			if ended == nil {
				patience -= time.Since(began)
				allowance -= len(chunk)
			}
			if !open {
				return
			}
			if _, err := to.Write(chunk); err != nil {
				_ = from.Close() // so the program learns that no one is reading
				return
			}
		case <-ended:
			ended = nil
		case <-expired:
			return
		}
	}
}

func read(from io.Reader, chunks chan<- []byte, stop <-chan struct{}) {
	defer close(chunks)
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		select {
		case chunks <- slices.Clone(buffer[:n]):
		case <-stop:
			return
		}
	}
}
