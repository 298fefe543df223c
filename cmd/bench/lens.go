package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A lensRun is what the lens row saw besides its times.
type lensRun struct {
	count, lines int
	first        samples // with a warm index, but no lens worked out yet
}

// timeLenses times all the lenses of one file, as an editor that has
// it open would ask for them.
func (r *ripple) timeLenses(ctx context.Context) (samples, error) {
	path := filepath.Join(r.repo, r.subject.lensFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	r.lenses.lines = bytes.Count(text, []byte("\n"))
	return r.talk(ctx, []string{"lsp"}, func(c *client) (samples, error) {
		c.framed = true
		start := arguments{"rootUri": fileURI(r.repo), "capabilities": arguments{}}
		if _, _, err := c.request("initialize", start); err != nil {
			return nil, err
		}
		document := arguments{"uri": fileURI(path), "text": string(text)}
		if err := c.notify("textDocument/didOpen", arguments{"textDocument": document}); err != nil {
			return nil, err
		}
		times, err := warm(r.subject.symbols, impactRounds, func(function) (took time.Duration, err error) {
			r.lenses.count, took, err = c.lenses(path)
			return took, err
		})
		if err == nil {
			r.lenses.first, err = each(r.subject.symbols, func(f function) (time.Duration, error) {
				return r.timeFirstLenses(c, path, f)
			})
		}
		if err == nil {
			_, _, err = c.request("shutdown", nil)
		}
		return times, err
	})
}

// timeFirstLenses times a file's lenses when ripple remembers none. A new file that is
// not code makes it forget them, and a question about another file takes that in.
func (r *ripple) timeFirstLenses(c *client, path string, f function) (time.Duration, error) {
	note := filepath.Join(r.repo, "bench-"+f.name+".txt")
	if err := os.WriteFile(note, nil, 0o600); err != nil {
		return 0, err
	}
	defer os.Remove(note)
	for end := time.Now().Add(stampDelay); time.Now().Before(end); time.Sleep(stampDelay / 10) {
		if _, _, err := c.lenses(filepath.Join(r.repo, r.subject.shortest)); err != nil {
			return 0, err
		}
	}
	_, took, err := c.lenses(path)
	return took, err
}

// stampDelay is long enough for ripple to trust the stamp of a folder that has changed.
const stampDelay = 500 * time.Millisecond

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// lenses returns how many lenses a file has, each of which must hold its numbers.
func (c *client) lenses(path string) (int, time.Duration, error) {
	raw, took, err := c.request("textDocument/codeLens", arguments{"textDocument": arguments{"uri": fileURI(path)}})
	var lenses []json.RawMessage
	counted := bytes.Count(raw, []byte(" impacted · "))
	if err == nil && (json.Unmarshal(raw, &lenses) != nil || len(lenses) == 0 || counted != len(lenses)) {
		err = fmt.Errorf("the lenses of %s are %.300s", path, raw)
	}
	return len(lenses), took, err
}

// readFrame reads one message of LSP.
func (c *client) readFrame() ([]byte, error) {
	header, err := textproto.NewReader(c.out).ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return nil, err
	}
	body := make([]byte, length)
	_, err = io.ReadFull(c.out, body)
	return body, err
}
