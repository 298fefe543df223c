// Package clipboard puts text on the clipboard of the machine that the user sits at.
package clipboard

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// Copy uses the system's own program for it. Over SSH, or if there is none, it asks
// the terminal, with OSC 52.
func Copy(ctx context.Context, text string) error {
	if os.Getenv("SSH_TTY") == "" && os.Getenv("SSH_CONNECTION") == "" {
		for _, args := range programs() {
			cmd := exec.CommandContext(ctx, args[0], args[1:]...)
			cmd.Stdin = strings.NewReader(text)
			if args[0] == "clip.exe" {
				cmd.Stdin = strings.NewReader(wide(text))
			}
			if cmd.Run() == nil {
				return nil
			}
		}
	}
	name := "/dev/tty"
	if runtime.GOOS == "windows" {
		name = "CONOUT$"
	}
	terminal, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return errors.New("there is no clipboard to copy to: run this in a terminal, install wl-copy or xclip, or use -o FILE")
	}
	_, err = fmt.Fprintf(terminal, "\x1b]52;c;%s\a", base64.StdEncoding.EncodeToString([]byte(text)))
	return errors.Join(err, terminal.Close())
}

func programs() (all [][]string) {
	if runtime.GOOS == "darwin" {
		return [][]string{{"pbcopy"}}
	}
	if os.Getenv("WAYLAND_DISPLAY") != "" {
		all = append(all, []string{"wl-copy"})
	}
	if os.Getenv("DISPLAY") != "" {
		all = append(all, []string{"xclip", "-selection", "clipboard"}, []string{"xsel", "--clipboard", "--input"})
	}
	return append(all, []string{"clip.exe"}) // on Windows, and under WSL
}

func wide(text string) string {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder()
	encoded, _ := encoder.String(text) // it replaces bad bytes
	return encoded
}
