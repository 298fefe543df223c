package client

// Requests are matched with their answers here, and not by a jsonrpc2.Conn, which
// passes each message through encoding/json several times. That costs as much as
// a fast server takes to answer.

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/sourcegraph/jsonrpc2"
)

// A RefusalError is an error that the server gave as its answer to one request.
// After it, unlike after any other error, the server is still in good order.
type RefusalError struct {
	Method  string
	Code    int64
	Message string
}

func (r *RefusalError) Error() string { return fmt.Sprintf("refused %s: %.300s", r.Method, r.Message) }

// The codes with which a server asks for a request to be sent again.
const (
	codeContentModified = -32801
	codeServerCancelled = -32802
)

// An incoming message is a request, a notification or, with no method, an answer.
type incoming struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *jsonrpc2.Error `json:"error"`
}

// An outgoing message is a request or, with no ID, a notification.
type outgoing struct {
	Version string `json:"jsonrpc"`
	ID      uint64 `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  any    `json:"params,omitempty"`
}

// Call sends a request and decodes its answer into result, unless that is nil.
// If the context ends first, the server is told to drop the request.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	c.waiting.Add(1)
	defer c.waiting.Add(-1)
	for pause := 5 * time.Millisecond; ; pause *= 2 {
		answer, err := c.exchange(ctx, method, params)
		switch {
		case err != nil:
			return err
		case answer.Error == nil && answer.Result == nil: // as jdtls answers at times
			return &RefusalError{Method: method, Message: "the answer has neither a result nor an error"}
		case answer.Error == nil:
			return c.decode(method, answer.Result, result)
		case answer.Error.Code != codeContentModified && answer.Error.Code != codeServerCancelled:
			return &RefusalError{Method: method, Code: answer.Error.Code, Message: answer.Error.Message}
		case pause > 3*time.Second:
			return fmt.Errorf("keeps putting off %s: %s", method, answer.Error.Message)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Client) exchange(ctx context.Context, method string, params any) (*incoming, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	id := c.lastID.Add(1)
	answer := make(chan *incoming, 1)
	c.mu.Lock()
	c.pending[id] = answer
	c.mu.Unlock()
	if err := c.send(outgoing{"2.0", id, method, params}); err != nil {
		c.take(id)
		return nil, err
	}
	select {
	case message := <-answer:
		return message, nil
	case <-c.life.Done():
		return nil, context.Cause(c.life)
	case <-ctx.Done():
		c.take(id)
		_ = c.Notify("$/cancelRequest", map[string]uint64{"id": id}) // a server that is gone has dropped it
		return nil, ctx.Err()
	}
}

// take returns where the answer to a request should go, once, or else nil.
func (c *Client) take(id uint64) chan<- *incoming {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer delete(c.pending, id)
	return c.pending[id]
}

func (c *Client) decode(method string, data json.RawMessage, result any) (err error) {
	switch decoder, decodesItself := result.(json.Unmarshaler); {
	case decodesItself:
		err = decoder.UnmarshalJSON(data)
	case result != nil:
		err = json.Unmarshal(data, result)
	}
	if err == nil {
		return nil
	}
	c.fail(fmt.Errorf("gave a malformed answer to %s: %w", method, err))
	return context.Cause(c.life)
}

// Notify sends a notification. It does not wait for the server to read it.
func (c *Client) Notify(method string, params any) error {
	return c.send(outgoing{Version: "2.0", Method: method, Params: params})
}

func (c *Client) send(message any) error {
	if c.life.Err() != nil {
		return context.Cause(c.life)
	}
	return c.stream.write(message)
}

// listen hands on what the server sends, until it is gone.
func (c *Client) listen() {
	defer close(c.deaf)
	for {
		message := new(incoming)
		if err := c.stream.read(message); err != nil {
			c.broken(err)
			return
		}
		if message.Method == "" {
			id, _ := strconv.ParseUint(string(message.ID), 10, 64) // no request has the ID 0
			if answer := c.take(id); answer != nil {
				c.answered.Add(1)
				answer <- message
			}
		} else if result := c.handle(message.Method, message.Params); message.ID != nil {
			// This fails only if the server is gone.
			_ = c.send(map[string]any{"jsonrpc": "2.0", "id": message.ID, "result": result})
		}
	}
}
