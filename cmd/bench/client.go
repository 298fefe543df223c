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

// A client speaks just enough MCP to time a call, from the write of its line to
// the read of the reply's. An SDK's own work would be much of so short a time.
type client struct {
	in     io.Writer
	out    *bufio.Reader
	lastID int
}

type arguments = map[string]any

// serve starts the program as an MCP server, and ends it after the work.
func (w *workbench) serve(ctx context.Context, args []string, work func(*client) (samples, error)) (samples, error) {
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
	var times samples
	if err = c.initialize(); err == nil {
		times, err = work(c)
	}
	stop()
	if err := errors.Join(err, in.Close(), cmd.Wait()); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return times, nil
}

func (c *client) initialize() error {
	_, _, err := c.request("initialize", arguments{
		"protocolVersion": "2025-06-18", "capabilities": arguments{}, "clientInfo": arguments{"name": "bench", "version": "1"},
	})
	if err == nil {
		_, err = io.WriteString(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return err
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
	line, err := json.Marshal(arguments{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	if err != nil {
		return nil, 0, err
	}
	start := time.Now()
	if _, err := c.in.Write(append(line, '\n')); err != nil {
		return nil, 0, err
	}
	for {
		line, err := c.out.ReadBytes('\n')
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
