//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var hookShop = map[string]string{
	"go.mod":  "module shop\n\ngo 1.22\n",
	"fee.go":  "package shop\n\nfunc Fee() int { return 1 }\n",
	"tax.go":  "package shop\n\nfunc Tax() int { return 1 }\n",
	"bill.go": "package shop\n\nfunc Bill() int { return Fee() }\n\nfunc Due() int { return Tax() }\n",
}

// Each host's hooks are read from its file, and run by a shell on the input that its documentation shows.
func TestHooksHoldAnAgentOnceForItsOwnEdits(t *testing.T) {
	const (
		claude  = `{"session_id": "s", "transcript_path": "/t.jsonl", "cwd": %q, "permission_mode": "default", "hook_event_name": %q, "stop_hook_active": false}`
		codex   = `{"session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": %q, "model": "m", "hook_event_name": %q, "last_assistant_message": null}`
		stamped = `{"session_id": "s", "cwd": %q, "hook_event_name": %q, "timestamp": "2026-02-09T10:30:00.000Z", "stop_hook_active": false}`
		vscode  = `{"sessionId": "s", "cwd": %q, "hookEventName": %q, "timestamp": "2026-02-09T10:30:00.000Z"}`
		cursor  = `{"conversation_id": "c", "generation_id": "g", "workspace_roots": [%q], "hook_event_name": %q, "status": "completed", "loop_count": 0}`
		blocks  = `^{"decision":"block","reason":"ripple found`
	)
	for host, c := range map[string]struct{ file, start, stop, input, reply string }{
		"claude-code": {".claude/settings.json", "UserPromptSubmit", "Stop", claude, blocks},
		"codex":       {".codex/hooks.json", "UserPromptSubmit", "Stop", codex, blocks},
		"gemini":      {".gemini/settings.json", "BeforeAgent", "AfterAgent", stamped, blocks},
		"copilot":     {".copilot/hooks/ripple.json", "UserPromptSubmit", "Stop", stamped, `^{"decision":"block",.*},"reason":"ripple found`},
		"vscode":      {".copilot/hooks/ripple.json", "UserPromptSubmit", "Stop", vscode, `"hookSpecificOutput":{"decision":"block","hookEventName":"Stop"`},
		"cursor":      {".cursor/hooks.json", "beforeSubmitPrompt", "stop", cursor, `^{"followup_message":"ripple found`},
	} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			p := newRepository(t, hookShop)
			p.output(t, binary, "setup", host, "--hooks")
			file := filepath.Join(strings.TrimPrefix(p.env[0], "HOME="), c.file)
			fire := func(event string) string {
				command := p.command(t, "sh", "-c", hookIn(t, file, event))
				command.Dir, command.Stdin = t.TempDir(), strings.NewReader(fmt.Sprintf(c.input, p.dir, event))
				out, err := command.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", event, err, out)
				}
				return string(out)
			}
			edit := func(name, old, replacement string) {
				if err := writeFiles(p.dir, map[string]string{name: strings.Replace(hookShop[name], old, replacement, 1)}); err != nil {
					t.Fatal(err)
				}
			}

			edit("tax.go", "Tax", "Levy") // by the user
			fire(c.start)
			if got := fire(c.stop); got != "{}\n" {
				t.Errorf("it is held for the user's edit: %s", got)
			}
			fire(c.start)
			edit("fee.go", "Fee", "Charge")
			p.output(t, "git", "commit", "-qam", "Rename")
			fire(c.start) // after an interruption
			if got := fire(c.stop); !regexp.MustCompile(c.reply).MatchString(got) || !strings.Contains(got, `1 place:\nbill.go:3:26: undefined: Fee`) {
				t.Errorf("got %s", got)
			}
			edit("bill.go", "\n", "\n\n// Moved.\n")
			if got := fire(c.stop); got != "{}\n" {
				t.Errorf("it is held twice: %s", got)
			}

			p.output(t, binary, "setup", "--remove")
			if _, err := os.Stat(file); err == nil {
				t.Errorf("%s is still there", file)
			}
		})
	}
}

// hookIn returns the command of an event's first hook in a host's file.
func hookIn(t *testing.T, file, event string) string {
	type hook struct {
		Command string
		Hooks   []hook
	}
	var settings struct{ Hooks map[string][]hook }
	text, _ := os.ReadFile(file)
	if err := json.Unmarshal(text, &settings); err != nil || len(settings.Hooks[event]) != 1 {
		t.Fatalf("no hook for %s in %s (%v)", event, text, err)
	}
	first := settings.Hooks[event][0]
	if len(first.Hooks) > 0 {
		return first.Hooks[0].Command
	}
	return first.Command
}

func TestAHookThatCannotJudgeHoldsNoAgent(t *testing.T) {
	p := newProject(t, hookShop)
	for input, want := range map[string]int{`{"cwd": "."}`: 0, `{"cwd": "/no/such/folder"}`: 1, "": 1, "stop": 1} {
		command := p.command(t, binary, "hook", "stop")
		command.Stdin = strings.NewReader(input)
		out, _ := command.Output()
		if code := command.ProcessState.ExitCode(); code != want || strings.Contains(string(out), "block") {
			t.Errorf("exit code %d and %q for %q", code, out, input)
		}
	}
}

func TestHooksThatCouldNotWorkAreAnError(t *testing.T) {
	p := newProject(t, hookShop)
	if err := writeFiles(strings.TrimPrefix(p.env[0], "HOME="), map[string]string{".claude/settings.json": `{"disableAllHooks": true}`}); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{"hook stopped": "start or stop", "setup claude-code --hooks": "disableAllHooks"} {
		command := p.command(t, binary, strings.Fields(line)...)
		if out, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v, with %s", line, command.ProcessState, out)
		}
	}
}
