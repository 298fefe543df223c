//go:build unix

package mcpserver

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// abandoned reports whether out is a pipe or socket whose reader has closed it.
func abandoned(out io.Writer) bool {
	file, ok := out.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return false
	}
	var events int16
	err = raw.Control(func(fd uintptr) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
		if _, err := unix.Poll(polled, 0); err == nil {
			events = polled[0].Revents
		}
	})
	return err == nil && events&(unix.POLLERR|unix.POLLHUP) != 0
}
