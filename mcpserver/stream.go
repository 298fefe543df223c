package mcpserver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"ripple/internal/bom"
)

const (
	// maxLine bounds the memory that one message can take.
	maxLine = 16 << 20

	// answerTime is how long a call may go on after its wait for the index.
	answerTime = 15 * time.Second
)

// A stream is a connection over lines of JSON. It stands in for the SDK's own,
// which ends the session at a malformed line, and at the end of input drops the
// replies to requests that are still running.
type stream struct {
	in       io.Reader
	out      io.Writer
	patience time.Duration // for the replies that are due at the end of input

	messages chan jsonrpc.Message
	replied  chan struct{} // holds a value when a request has ended
	ended    chan struct{}
	end      func() // closes ended, once

	writing sync.Mutex

	mu       sync.Mutex
	requests map[jsonrpc.ID]requestState // those that have not ended
	err      error                       // why input ended, if not at its end
}

func newStream(in io.Reader, out io.Writer, wait time.Duration) *stream {
	ended := make(chan struct{})
	return &stream{
		in: in, out: out, patience: wait + answerTime,
		messages: make(chan jsonrpc.Message),
		replied:  make(chan struct{}, 1),
		ended:    ended,
		end:      sync.OnceFunc(func() { close(ended) }),
		requests: map[jsonrpc.ID]requestState{},
	}
}

// Connect implements [mcp.Transport].
func (s *stream) Connect(context.Context) (mcp.Connection, error) {
	go func() {
		defer s.end()
		err := s.readLines()
		s.drain()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
	}()
	return s, nil
}

// Read implements [mcp.Connection]. Its error cancels the running requests.
func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.ended:
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.err != nil {
			return nil, s.err
		}
		return nil, io.EOF
	}
}

// Write implements [mcp.Connection].
func (s *stream) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	if response, ok := message.(*jsonrpc.Response); ok && s.finish(response.ID) == cancelled {
		return nil
	}
	return s.writeLine(line)
}

// Close implements [mcp.Connection].
func (s *stream) Close() error {
	s.end()
	return nil
}

// SessionID implements [mcp.Connection].
func (s *stream) SessionID() string { return "" }

// writeLine needs s.writing. A client that cannot be written to has gone.
func (s *stream) writeLine(line []byte) error {
	_, err := s.out.Write(append(line, '\n'))
	if err != nil {
		s.end()
	}
	return err
}

// readLines passes on each message of the input, and refuses all else in it.
func (s *stream) readLines() error {
	reader := bufio.NewReader(s.in)
	for {
		line, err := readLine(reader)
		if len(line) > maxLine {
			s.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may be at most %d MiB", maxLine>>20))
		} else if message := s.admit(line); message != nil {
			select {
			case s.messages <- message:
			case <-s.ended:
				return nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// readLine reads a whole line, but keeps little more than maxLine bytes of it.
func readLine(reader *bufio.Reader) ([]byte, error) {
	var line []byte
	for {
		part, err := reader.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

// admit returns the message in a line, or nil if there is none to pass on.
func (s *stream) admit(line []byte) jsonrpc.Message {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte(bom.Mark)))
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		s.refuse(nil, jsonrpc.CodeParseError, "this line is not JSON; send one message on each line")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		s.refuse(line, jsonrpc.CodeInvalidRequest, `this is not one JSON-RPC message with "jsonrpc": "2.0" and a method`)
		return nil
	}
	switch message := message.(type) {
	case *jsonrpc.Response:
		if message.Result == nil && message.Error == nil {
			s.refuse(line, jsonrpc.CodeInvalidRequest, "this request has no method")
			return nil
		}
	case *jsonrpc.Request:
		if !s.record(message) {
			s.refuse(line, jsonrpc.CodeInvalidRequest, "a request with this id is still running")
			return nil
		}
	}
	return message
}

// refuse answers a line with an error, under the line's id if it has one.
func (s *stream) refuse(line []byte, code int64, why string) {
	var response struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}
	var request struct {
		ID json.RawMessage `json:"id"`
	}
	if json.Unmarshal(line, &request) == nil && bytes.IndexAny(request.ID, `"-0123456789`) == 0 {
		response.ID = request.ID
	}
	response.Version = "2.0"
	response.Error = jsonrpc.Error{Code: code, Message: why}
	if text, err := json.Marshal(response); err == nil {
		s.writing.Lock()
		defer s.writing.Unlock()
		_ = s.writeLine(text) // A failure has ended the stream.
	}
}
