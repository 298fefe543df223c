package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// A client speaks just enough MCP or LSP to time a call, from its write to the
// read of the reply. An SDK's own work would be much of so short a time.
type client struct {
	in     io.Writer
	out    *bufio.Reader
	framed bool // as in LSP, where MCP has lines
	lastID int
}

type arguments = map[string]any

// serve starts the program as an MCP server, and ends it after the work.
func (w *workbench) serve(ctx context.Context, args []string, work func(*client) (samples, error)) (samples, error) {
	return w.talk(ctx, args, func(c *client) (samples, error) {
		if err := c.initialize(); err != nil {
			return nil, err
		}
		return work(c)
	})
}

// talk is like serve, but leaves the greeting to the work.
func (w *workbench) talk(ctx context.Context, args []string, work func(*client) (samples, error)) (samples, error) {
	var stderr bytes.Buffer
	cmd := w.command(ctx, args...)
	cmd.Stderr = &stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop := w.memory.watch(cmd.Process.Pid)
	c := &client{in: in, out: bufio.NewReaderSize(out, 1<<16)}
	times, err := work(c)
	stop()
	if err := errors.Join(err, in.Close(), cmd.Wait()); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return times, nil
}

func (c *client) initialize() error {
	_, _, err := c.request("initialize", arguments{
		"protocolVersion": "2025-06-18",
		"capabilities":    arguments{},
		"clientInfo":      arguments{"name": "bench", "version": "1"},
	})
	if err == nil {
		err = c.notify("notifications/initialized", arguments{})
	}
	return err
}

func (c *client) notify(method string, params arguments) error {
	message, err := c.encode(arguments{"method": method, "params": params})
	if err == nil {
		_, err = c.in.Write(message)
	}
	return err
}

func (c *client) encode(message arguments) ([]byte, error) {
	message["jsonrpc"] = "2.0"
	body, err := json.Marshal(message)
	if c.framed {
		return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body), err
	}
	return append(body, '\n'), err
}

func (c *client) read() ([]byte, error) {
	if c.framed {
		return c.readFrame()
	}
	return c.out.ReadBytes('\n')
}

// call returns the text of a tool's answer, and the time that it took.
func (c *client) call(tool string, args arguments) (string, time.Duration, error) {
	raw, took, err := c.request("tools/call", arguments{"name": tool, "arguments": args})
	if err != nil {
		return "", 0, err
	}
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	if json.Unmarshal(raw, &result) != nil || result.IsError || len(result.Content) == 0 {
		return "", 0, fmt.Errorf("%s %v: %s", tool, args, raw)
	}
	return result.Content[0].Text, took, nil
}

// clock is like call, for an answer whose text does not matter.
func (c *client) clock(tool string, args arguments) (time.Duration, error) {
	_, took, err := c.call(tool, args)
	return took, err
}

func (c *client) request(method string, params arguments) (json.RawMessage, time.Duration, error) {
	c.lastID++
	line, err := c.encode(arguments{"id": c.lastID, "method": method, "params": params})
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	if _, err := c.in.Write(line); err != nil {
		return nil, 0, err
	}
	for {
		line, err := c.read()
		took := time.Since(start)
		if err != nil {
			return nil, 0, fmt.Errorf("no reply to %s: %w", method, err)
		}
		var message struct {
			Method        string
			Result, Error json.RawMessage
		}
		if json.Unmarshal(line, &message) != nil || message.Error != nil {
			return nil, 0, fmt.Errorf("%s: %s", method, line)
		}
		if message.Method == "" {
			return message.Result, took, nil
		}
	}
}
