package shell

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ripple/engine/internal/terminal"
	"ripple/engine/internal/terminal/capture"
	"ripple/engine/internal/terminal/screen"
)

// Record runs a hooked shell on the terminal of standard error, and captures its commands.
func Record(args []string) (terminal.Status, error) {
	// The key keeps a file that is printed from passing for a mark.
	key := rand.Text()[:12]
	r := &recorder{opener: []byte("\x1b]7770;" + key + ";"), closer: []byte(";" + key + "\a")}
	defer r.saving.Wait()
	return terminal.Run(terminal.Command{
		Args: args, Stdout: os.Stderr, Stderr: os.Stderr, Shell: true,
		Watch: func(stream io.Writer) io.Writer { r.terminal = stream; return r },
		Env: func(name string) []string {
			return []string{"RIPPLE_MARK=" + key, "RIPPLE_TTY=" + name, "RIPPLE_RECORDER=" + strconv.Itoa(os.Getpid())}
		},
	})
}

// A recorder takes the hook's marks out of a shell's output, and captures what is between them.
type recorder struct {
	terminal       io.Writer
	opener, closer []byte
	held           []byte // what may be the start of a mark

	recording *capture.Recording // nil unless a command is being captured
	running   bool
	last      []byte // the latest output, kept back in case it is the shell's own
	saving    sync.WaitGroup

	echo    []byte // all that was shown since the last command
	prompt  int    // how much of that is the prompt, or zero if that is unknown
	history string // bash's newest entry, with its number
}

// maxHeld bounds a mark, and the echo of a command line.
const maxHeld = 1 << 20

func (r *recorder) Write(p []byte) (int, error) {
	data := slices.Concat(r.held, p)
	for {
		text, rest, opened := bytes.Cut(data, r.opener)
		mark, rest, closed := bytes.Cut(rest, r.closer)
		if !opened {
			text = data[:len(data)-overlap(data, r.opener)]
		} else if !closed && len(mark) > maxHeld {
			text = data
		}
		if err := r.show(text); err != nil || !closed {
			r.held = data[len(text):]
			return len(p), err
		}
		r.obey(strings.Split(strings.ReplaceAll(string(mark), "\r\n", "\n"), "\x00"))
		data = rest
	}
}

// overlap returns the length of the longest end of data that starts a prefix.
func overlap(data, prefix []byte) int {
	n := min(len(data), len(prefix))
	for !bytes.HasSuffix(data, prefix[:n]) {
		n--
	}
	return n
}

func (r *recorder) show(text []byte) error {
	const lookBack = 2048
	switch {
	case r.recording != nil:
		r.last = append(r.last, text...)
		n := max(len(r.last)-lookBack, 0)
		_, _ = r.recording.Write(r.last[:n])
		r.last = slices.Delete(r.last, 0, n)
	case !r.running && len(r.echo) < maxHeld:
		r.echo = append(r.echo, text...)
	}
	_, err := r.terminal.Write(text)
	return err
}

func (r *recorder) obey(fields []string) {
	fields = append(fields, "", "", "") // so that a mark that was cut short does no harm
	switch fields[0] {
	case "prompt":
		r.prompt = len(r.echo)
	case "zsh":
		r.start(fields[2], fields[1])
	case "bash":
		r.start(r.bashCommand(fields[3], fields[2] != ""), fields[1])
	case "end":
		code, _ := strconv.Atoi(fields[1])
		r.finish(code, fields[2])
		r.history, r.echo, r.prompt = fields[2], nil, 0
	}
}

// bashCommand returns the command that bash is about to run. Bash tells that only
// through its history, and leaves out of it repeats, lines that start with a space and
// those that match HISTIGNORE. Then the echo of the keys shows which it was.
func (r *recorder) bashCommand(entry string, ignoresSome bool) string {
	command := strings.TrimLeft(strings.TrimLeft(entry, " "), "0123456789")
	command = command[min(len("* "), len(command)):]
	if entry != r.history {
		r.history = entry
		return command
	}
	prompt := []rune(screen.Text(r.echo[:r.prompt]))
	line := []rune(screen.Text(r.echo))
	if r.prompt == 0 || len(line) <= len(prompt) {
		return ""
	}
	typed := string(line[len(prompt):])
	if ignoresSome || entry == "" || typed[0] == ' ' {
		return typed
	}
	return command
}

func (r *recorder) start(command, dir string) {
	r.running = true
	r.recording = nil
	r.last = nil
	r.prompt = 0
	if words := strings.Fields(command); len(words) > 0 && command[0] != ' ' && !isOwn(words) {
		r.recording = capture.Start(strings.TrimSpace(command), dir)
	}
}

// isOwn reports whether a command makes or shows captures itself.
func isOwn(words []string) bool {
	isRipple := len(words) > 1 && path.Base(words[0]) == "ripple"
	return isRipple && slices.Contains([]string{"cap", "term", "pack"}, words[1])
}

func (r *recorder) finish(code int, lineMark string) {
	recording := r.recording
	r.running, r.recording = false, nil
	if recording == nil {
		return
	}
	_, _ = recording.Write(withoutLineMark(r.last, lineMark))
	// A store that is slow must not hold up the prompt, nor one that fails disturb it.
	r.saving.Wait()
	r.saving.Go(func() {
		defer func() { _ = recover() }()
		_ = recording.Finish(code)
	})
}

// withoutLineMark removes what zsh prints to get to a fresh line: a mark, a screen's
// width of spaces, and returns. With no width here, that would erase the last line.
func withoutLineMark(output []byte, mark string) []byte {
	start := bytes.LastIndex(output, []byte("        \r"))
	if start < 0 || strings.TrimSpace(screen.Text(output[start:])) != "" || bytes.ContainsRune(output[start:], '\n') {
		return output
	}
	output = bytes.TrimRight(output[:start], " ")
	width := len([]rune(screen.Text([]byte(mark))))
	return append(append(output, bytes.Repeat([]byte{'\b'}, width)...), "\x1b[K"...)
}
