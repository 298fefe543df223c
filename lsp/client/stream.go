package client

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"sync"

	"github.com/segmentio/encoding/json"
)

const maxMessage = 256 << 20

// A stream frames messages. A write only joins a queue, so that a server that
// stops reading blocks nobody, and a burst of requests costs one system call.
type stream struct {
	reader *bufio.Reader
	body   []byte

	mu     sync.Mutex
	filled sync.Cond
	queue  []byte
	closed bool
}

func newStream(r io.Reader, w io.Writer) *stream {
	s := &stream{reader: bufio.NewReaderSize(r, 64<<10)}
	s.filled.L = &s.mu
	go s.drain(w)
	return s
}

func (s *stream) write(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, "Content-Length: "...)
	s.queue = strconv.AppendInt(s.queue, int64(len(body)), 10)
	s.queue = append(append(s.queue, "\r\n\r\n"...), body...)
	s.filled.Signal()
	return nil
}

// drain writes the queue out. A write fails when the server is gone or deaf,
// which the reader or the watchdog reports with a better cause.
func (s *stream) drain(w io.Writer) {
	var batch []byte
	for {
		s.mu.Lock()
		for len(s.queue) == 0 && !s.closed {
			s.filled.Wait()
		}
		batch, s.queue = s.queue, batch[:0]
		closed := s.closed
		s.mu.Unlock()
		if closed {
			return
		}
		if _, err := w.Write(batch); err != nil {
			return
		}
	}
}

func (s *stream) read(message any) error {
	length, err := s.readHeader()
	if err != nil {
		return err
	}
	s.body = slices.Grow(s.body[:0], length)[:length]
	if _, err := io.ReadFull(s.reader, s.body); err != nil {
		return err
	}
	if json.Unmarshal(s.body, message) != nil {
		return garbage(s.body)
	}
	return nil
}

// readHeader returns the length of the next message.
func (s *stream) readHeader() (int, error) {
	length := 0
	for {
		line, err := s.reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			return 0, garbage(line)
		} else if err != nil {
			return 0, err
		}
		name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte(":"))
		switch {
		case len(name) == 0 && length > 0:
			return length, nil
		case bytes.EqualFold(name, []byte("Content-Length")):
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
			if err != nil || length <= 0 || length > maxMessage {
				return 0, garbage(line)
			}
		case len(name) > 0 && !bytes.EqualFold(name, []byte("Content-Type")):
			return 0, garbage(line)
		}
	}
}

func garbage(output []byte) error {
	return fmt.Errorf("printed %.80q, which is not LSP", bytes.TrimSpace(output))
}

func (s *stream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.filled.Signal()
}
