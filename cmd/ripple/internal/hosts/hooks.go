package hosts

// This file puts ripple's hooks into a host's file, and takes them out.

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"
)

// HookTimeout is how long a host lets a hook run.
const HookTimeout = time.Minute

// hooks is how a host runs commands around an agent's turn.
type hooks struct {
	file, moved, folder string // as those of a [Host]

	start, stop string        // the events
	isFlat      bool          // an event lists commands, not groups of them, and the file has a version
	unit        time.Duration // of the timeout
	advice      string        // what the user has still to do
}

// HasHooks reports whether a hook can have the host's agent go on.
func (h Host) HasHooks() bool { return h.hooks != nil }

// HookAdvice says what makes the host use new hooks.
func (h Host) HookAdvice() string { return cmp.Or(h.hooks.advice, "Restart "+h.Title+" to use them.") }

// HookFile returns the path of the user's file of hooks.
func (h Host) HookFile() (string, error) {
	dir := cmp.Or(expand(h.hooks.moved), expand(h.hooks.folder))
	if dir == "" {
		return "", errNoHome
	}
	return filepath.Join(dir, h.hooks.file), nil
}

// HooksAreOff reports whether a host's file turns all hooks off.
func HooksAreOff(file string) bool {
	text, _, _ := read(file)
	setting := valueAt(text, "disableAllHooks")
	return setting != nil && setting.Value.Kind() == 't'
}

// WriteHooks merges the hooks that run a program into a file, and reports whether that changed it.
func (h Host) WriteHooks(file, program string) (changed bool, err error) {
	word, err := h.shellWord(program)
	if err != nil {
		return false, err
	}
	return rewrite(file, func(old []byte) ([]byte, error) {
		return editBody(old, func(text []byte) ([]byte, error) { return h.hooks.merge(text, word) })
	})
}

// RemoveHooks takes ripple's hooks out of a file, and reports whether there were any.
func (h Host) RemoveHooks(file string) (changed bool, err error) {
	return rewrite(file, func(old []byte) ([]byte, error) { return editBody(old, h.hooks.without) })
}

// shellWord spells a program's path for a shell. On Windows hosts differ in theirs, and no quotes suit all.
func (h Host) shellWord(program string) (string, error) {
	program = filepath.ToSlash(program)
	word, err := syntax.Quote(program, syntax.LangPOSIX)
	isExpanded := slices.ContainsFunc(h.expands, func(start string) bool { return strings.Contains(program, start) })
	if err != nil || isExpanded || runtime.GOOS == "windows" && word != program {
		return "", fmt.Errorf("%s would misread the path %q: move ripple to one with no space or sign", h.Title, program)
	}
	if !ownCommand.MatchString(word + " hook stop") {
		return "", fmt.Errorf("the hooks of %q could not be told from others later: give that program the name ripple", program)
	}
	return word, nil
}

func (k *hooks) merge(text []byte, program string) (_ []byte, err error) {
	text = withObject(text)
	if k.isFlat && valueAt(text, "version") == nil {
		if text, err = setJSON(text, []string{"version"}, "1"); err != nil {
			return nil, err
		}
	}
	if text, err = k.add(text, k.start, program+" hook start"); err != nil {
		return nil, err
	}
	return k.add(text, k.stop, program+" hook stop")
}

// add makes a command ripple's hook for an event. If it has one, only the command changes.
func (k *hooks) add(text []byte, event, command string) ([]byte, error) {
	entry := fmt.Sprintf(`{"type": "command", "command": %s, "timeout": %d}`, literal(command), HookTimeout/k.unit)
	if !k.isFlat {
		entry = `{"hooks": [` + entry + `]}`
	}
	list := valueAt(text, "hooks", event)
	if list == nil || list.Value.Kind() == 'n' {
		return setJSON(text, []string{"hooks", event}, "["+entry+"]")
	}
	if list.Value.Kind() != '[' {
		return nil, fmt.Errorf("its %q is not a list", event)
	}
	if own, ok := ownHook(list); ok {
		return replaceValue(text, own.command, "its command", literal(command))
	}
	return addItem(text, list, 2, entry), nil
}

func (k *hooks) without(text []byte) ([]byte, error) {
	if bytes.Contains(text, []byte(" hook st")) && !isJSON(text) {
		return nil, errors.New("it is not valid JSON")
	}
	old := text
	for _, event := range []string{k.start, k.stop} {
		for {
			own, ok := ownHook(valueAt(text, "hooks", event))
			if !ok {
				break
			}
			text = withoutEmpty(removeItem(text, own.list, own.index), "hooks", event)
		}
	}
	if bytes.Equal(old, text) {
		return text, nil
	}
	text = withoutEmpty(text, "hooks")
	if top := valueAt(text); k.isFlat && len(itemsOf(top)) == 1 && valueAt(text, "version") != nil {
		text = removeItem(text, top, 0)
	}
	return text, nil
}

// A hookPlace is where one of ripple's hooks is in a file.
type hookPlace struct {
	list    *hujson.Value // that holds it, or its group if it is alone there
	index   int
	command *hujson.Value
}

// ownCommand matches that of one of ripple's hooks, and of no wrapper around it.
var ownCommand = regexp.MustCompile(`(?i)^(?:'(?:[^']*/)?ripple[^/']*'|"(?:[^"]*/)?ripple[^/"]*"|(?:\S*/)?ripple(?:[-_.][^\s/]*)?) hook (?:start|stop)$`)

// ownHook finds ripple's hook in an event's list, which may be nil.
func ownHook(list *hujson.Value) (hookPlace, bool) {
	for i, item := range itemsOf(list) {
		if command := item.value.Find("/command"); command != nil {
			if text, ok := command.Value.(hujson.Literal); ok && ownCommand.MatchString(text.String()) {
				return hookPlace{list, i, command}, true
			}
		}
		if own, ok := ownHook(item.value.Find("/hooks")); ok {
			if len(itemsOf(own.list)) == 1 {
				own.list, own.index = list, i
			}
			return own, true
		}
	}
	return hookPlace{}, false
}
