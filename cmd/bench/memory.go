package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A peak is the most resident memory seen, in bytes. It is sampled from /proc,
// and so stays zero on systems other than Linux.
type peak struct {
	alone, withChildren int64
}

// watch samples a process until stop is called. A nil peak samples nothing.
func (p *peak) watch(pid int) (stop func()) {
	if p == nil {
		return func() {}
	}
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		tick := time.Tick(50 * time.Millisecond)
		for running := true; running; {
			select {
			case <-tick:
			case <-stopping:
				running = false
			}
			p.alone = max(p.alone, statusBytes(pid, "VmHWM:"))
			p.withChildren = max(p.withChildren, p.alone, treeBytes(pid))
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// treeBytes returns the resident memory of a process and its descendants.
func treeBytes(pid int) int64 {
	total := statusBytes(pid, "VmRSS:")
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list) // A thread may have ended since.
		for child := range strings.FieldsSeq(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				total += treeBytes(pid)
			}
		}
	}
	return total
}

// statusBytes returns a size from a process's status, or zero if it has ended.
func statusBytes(pid int, key string) int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), key)
	var kibibytes int64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0
	}
	return kibibytes << 10
}
