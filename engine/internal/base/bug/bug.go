// Package bug turns a panic into an error. Broken code is ordinary input, and no input may
// end a server that others rely on.
package bug

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Recover stops a panic, if it is deferred, and sets an error of one line that says where the panic was.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Describe(cause)
	}
}

// Describe returns that error for the value of recover. It must be called while the panic is being handled.
func Describe(cause any) error {
	text, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
	return fmt.Errorf("a bug in ripple: %s, at %s; please report this line and what you asked", text, origin())
}

// origin returns the innermost few places on the stack of a panic.
func origin() string {
	const depth = 3
	var places []string
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for panicked, more := false, true; more && len(places) < depth; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if panicked && !strings.HasPrefix(frame.Function, "runtime.") {
			folder, file := path.Split(frame.File)
			places = append(places, fmt.Sprintf("%s/%s:%d", path.Base(folder), file, frame.Line))
		}
		panicked = panicked || frame.Function == "runtime.gopanic"
	}
	return strings.Join(places, " in ")
}
