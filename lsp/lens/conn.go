package lens

// The framing is done here because jsonrpc2.Conn hangs up on a message that it cannot
// decode, where the specification asks for an error in reply.

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/sourcegraph/jsonrpc2"
)

const maxMessage = 256 << 20

// The error codes that LSP adds to JSON-RPC's.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeFailed         = -32803
)

func refusal(code int64, format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// A message is a request, a notification or a reply, as it was read.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *jsonrpc2.Error `json:"error"`
}

func (m *message) isReply() bool { return m.Method == "" && (m.Result != nil || m.Error != nil) }

// parse decodes a message. If that fails, the message has the ID to answer, if any.
func parse(body []byte) (*message, *jsonrpc2.Error) {
	m := new(message)
	err := json.Unmarshal(body, m)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		return m, refusal(jsonrpc2.CodeParseError, "the message is not JSON: %v", err)
	}
	if m.ID != nil && !m.isReply() && !isID(m.ID) {
		return new(message), refusal(jsonrpc2.CodeInvalidRequest, "an id must be a string or an integer")
	}
	if err != nil || m.Version != "2.0" || m.Method == "" && !m.isReply() {
		return m, refusal(jsonrpc2.CodeInvalidRequest, `a message must be an object with "jsonrpc": "2.0" and a method`)
	}
	return m, nil
}

// readFrame returns the body of the next message. After an error, no more can be found.
func readFrame(r *bufio.Reader) ([]byte, error) {
	header, err := textproto.NewReader(r).ReadMIMEHeader()
	if errors.Is(err, io.EOF) {
		return nil, err
	}
	length, bad := strconv.Atoi(header.Get("Content-Length"))
	if err != nil || bad != nil || length < 0 || length > maxMessage {
		return nil, fmt.Errorf("the input is not LSP: each message needs a Content-Length header, of at most %d", maxMessage)
	}
	body := make([]byte, length)
	_, err = io.ReadFull(r, body)
	return body, err
}

type object = map[string]any

// A conn is the way to the editor. It is safe for concurrent use.
type conn struct {
	hangUp context.CancelCauseFunc // called if a write fails

	writing sync.Mutex
	out     io.Writer

	lastID  atomic.Int64
	pending sync.Map // from the text of an ID to the chan *message that awaits its reply
}

func (c *conn) write(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	if err == nil {
		c.writing.Lock()
		defer c.writing.Unlock()
		_, err = fmt.Fprintf(c.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	if err != nil {
		c.hangUp(fmt.Errorf("cannot write to the editor: %w", err))
	}
}

func (c *conn) reply(id json.RawMessage, result any, err error) {
	if err == nil {
		c.write(object{"id": id, "result": result})
		return
	}
	failure, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		failure = refusal(codeFailed, "%v", err)
	}
	c.write(object{"id": id, "error": failure})
}

func (c *conn) notify(method string, params object) {
	c.write(object{"method": method, "params": params})
}

// call asks the editor, and returns its result. Params may be nil.
func (c *conn) call(ctx context.Context, method string, params object) (json.RawMessage, error) {
	id := c.lastID.Add(1)
	replies := make(chan *message, 1)
	key := strconv.FormatInt(id, 10)
	c.pending.Store(key, replies)
	defer c.pending.Delete(key)

	request := object{"id": id, "method": method}
	if params != nil {
		request["params"] = params
	}
	c.write(request)
	select {
	case reply := <-replies:
		if reply.Error != nil {
			return nil, fmt.Errorf("the editor refused %s: %s", method, reply.Error.Message)
		}
		return reply.Result, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// deliver hands a reply to the call that awaits it, if one still does.
func (c *conn) deliver(reply *message) {
	if replies, ok := c.pending.LoadAndDelete(string(reply.ID)); ok {
		replies.(chan *message) <- reply
	}
}

// isID reports whether a value may identify a request: a string or an integer.
func isID(value json.RawMessage) bool {
	return json.Unmarshal(value, new(string)) == nil || json.Unmarshal(value, new(int64)) == nil
}
