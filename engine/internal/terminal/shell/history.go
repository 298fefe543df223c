package shell

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/source"
	"ripple/internal/bom"
)

// History returns the last commands in the history file that a shell wrote most
// recently, oldest first and masked, and that file's path.
func History(count int) (commands []string, path string) {
	var newest time.Time
	for _, file := range historyFiles() {
		info, err := os.Stat(file)
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 && info.ModTime().After(newest) {
			path = file
			newest = info.ModTime()
		}
	}
	commands = parseHistory(filepath.Base(path), readTail(path))
	commands = commands[max(len(commands)-count, 0):]
	for i := range commands {
		commands[i], _ = redact.MaskOutput(commands[i])
	}
	return commands, path
}

func historyFiles() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return []string{os.Getenv("HISTFILE")}
	}
	data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))
	zsh := cmp.Or(os.Getenv("ZDOTDIR"), home)
	roaming := cmp.Or(os.Getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming"))
	return []string{
		os.Getenv("HISTFILE"),
		filepath.Join(home, ".bash_history"),
		filepath.Join(zsh, ".zsh_history"), filepath.Join(zsh, ".zhistory"), filepath.Join(zsh, ".histfile"),
		filepath.Join(data, "fish", "fish_history"),
		filepath.Join(data, "powershell", "PSReadLine", "ConsoleHost_history.txt"),
		filepath.Join(roaming, "Microsoft", "Windows", "PowerShell", "PSReadLine", "ConsoleHost_history.txt"),
	}
}

// readTail returns the last whole lines of a file.
func readTail(path string) string {
	const size = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, short := file.Seek(-size, io.SeekEnd)
	data, _ := io.ReadAll(bom.NewReader(file))           // what could be read will do
	text := strings.ReplaceAll(string(data), "\x00", "") // which a crash leaves
	if short == nil {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// decode returns a history as text, masked as a key may span several lines. Bytes that
// are not UTF-8 are replaced.
func decode(name, data string) string {
	if strings.Contains(name, "z") || name == ".histfile" {
		data = unmetafy(data)
	}
	text, _ := redact.Mask(source.UnifyLineEnds(strings.ToValidUTF8(data, "\uFFFD")))
	return text
}

func parseHistory(name, data string) (commands []string) {
	// Bash puts the time on a line of its own, and zsh before the command.
	times := regexp.MustCompile(`^(?:#\d+\s*$|: \d+:\d+;)`)
	continuation := `\`
	if strings.HasSuffix(name, "_history.txt") {
		continuation = "`"
	}
	var command string
	for line := range strings.SplitSeq(decode(name, data), "\n") {
		if name == "fish_history" {
			if escaped, ok := strings.CutPrefix(line, "- cmd: "); ok {
				commands = append(commands, strings.NewReplacer(`\\`, `\`, `\n`, "\n").Replace(escaped))
			}
			continue
		}
		line, continued := strings.CutSuffix(times.ReplaceAllString(line, ""), continuation)
		command += line
		if continued {
			command += "\n"
			continue
		}
		if command != "" && command[0] != ' ' {
			commands = append(commands, command)
		}
		command = ""
	}
	return commands
}

// unmetafy undoes zsh's escape for the bytes that it uses itself.
func unmetafy(text string) string {
	const meta = 0x83
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == meta && i+1 < len(text) {
			i++
			plain = append(plain, text[i]^0x20)
		} else {
			plain = append(plain, text[i])
		}
	}
	return string(plain)
}
