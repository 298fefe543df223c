package pack

// This file reads a log, which may be far longer than any pack. It keeps the start, the end,
// and the passages between them that say what went wrong.

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"ripple/engine/internal/answer/redact"
	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/terminal/screen"
	"ripple/internal/bom"
)

// A log is read in pages of whole lines. These are the size of one, and how many are kept.
const (
	pageSize    = 16 << 10
	firstPages  = 8
	middlePages = 32
	lastPages   = 24

	maxSuspects = 100 // the pages that are searched closely, for having a word of an alarm
)

// ReadLog returns what matters of a log, masked. If the context ends first, that is what has
// been read so far, and it reports false.
func ReadLog(ctx context.Context, r io.Reader, languages *lang.Set) (text string, isWhole bool, err error) {
	chunks := make(chan []byte, 64)
	failed := make(chan error, 1)
	go func() { failed <- readChunks(ctx, r, chunks) }()
	l := &log{languages: languages}
	for {
		select {
		case chunk, more := <-chunks:
			if !more {
				return l.text(), ctx.Err() == nil, <-failed
			}
			for l.unpaged = append(l.unpaged, chunk...); len(l.unpaged) >= pageSize; {
				l.turnPage(cmp.Or(bytes.LastIndexByte(l.unpaged[:pageSize], '\n')+1, pageSize))
			}
		case <-ctx.Done():
			return l.text(), false, nil
		}
	}
}

// readChunks sends what a reader has as it comes, and closes the channel.
func readChunks(ctx context.Context, r io.Reader, chunks chan<- []byte) error {
	defer close(chunks)
	for r = bom.NewReader(r); ctx.Err() == nil; {
		chunk := make([]byte, pageSize)
		n, err := r.Read(chunk)
		select {
		case chunks <- chunk[:n]:
		case <-ctx.Done():
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// A log is the pages that are kept.
type log struct {
	languages *lang.Set
	unpaged   []byte
	passages  []passage
	last      []page // not yet kept or dropped
	dropped   page   // the last that was, if none has been kept since
	gap       int    // the bytes dropped since then

	pages, middle, suspects int
	endsInReturn            bool // its lines do, so that a carriage return redraws none
}

type page struct {
	text     []byte
	isWanted bool
}

// A passage is a run of pages.
type passage struct {
	gap  int    // the bytes that are dropped before it
	lead []byte // the last page of those, in which a secret may begin
	text []byte
}

// turnPage makes a page of the next n bytes.
func (l *log) turnPage(n int) {
	text := l.unpaged[:n:n]
	l.unpaged = l.unpaged[n:]
	if l.pages == 0 {
		l.endsInReturn = !bytes.Contains(bytes.TrimRight(text, "\r\n"), []byte("\n"))
	}
	if l.endsInReturn {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	l.pages++
	l.last = append(l.last, page{text, l.pages <= firstPages})
	if len(l.last) <= lastPages {
		return
	}
	if l.pages > firstPages+lastPages && l.middle < middlePages && l.hasAlarm(l.last[1].text) {
		for i := range 3 { // a trace may begin before its alarm, and go on after it
			if !l.last[i].isWanted {
				l.last[i].isWanted = true
				l.middle++
			}
		}
	}
	if first := l.last[0]; first.isWanted {
		l.keep(first)
	} else {
		l.dropped = first
		l.gap += len(first.text)
	}
	l.last = l.last[1:]
}

func (l *log) keep(p page) {
	if l.gap > 0 || len(l.passages) == 0 {
		l.passages = append(l.passages, passage{gap: l.gap, lead: l.dropped.text})
		l.dropped = page{}
		l.gap = 0
	}
	last := &l.passages[len(l.passages)-1]
	last.text = append(last.text, p.text...)
}

func (l *log) hasAlarm(text []byte) bool {
	if l.suspects == maxSuspects || !l.languages.MayAlarm(text) {
		return false
	}
	l.suspects++
	for line := range strings.Lines(plain(text)) {
		if l.languages.MayAlarm([]byte(line)) && l.languages.IsAlarm(strings.TrimSuffix(line, "\n")) {
			return true
		}
	}
	return false
}

func (l *log) text() string {
	l.turnPage(len(l.unpaged))
	for _, p := range l.last {
		l.keep(p)
	}
	all := ""
	for _, p := range l.passages {
		lead := plain(p.lead)
		text, _ := redact.MaskOutput(lead + plain(p.text))
		lines := strings.SplitAfterN(text, "\n", strings.Count(lead, "\n")+1)
		all = screen.Join(all, lines[len(lines)-1], p.gap)
	}
	return all
}

// CI systems start each line with the time, and GitHub's tools with the job and step too.
var stamp = lazy.Regexp(`^(?:[^\t\n]*\t[^\t\n]*\t)?` + bom.Mark + `?\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? ?`)

// plain returns output as a terminal would show it, without stamps.
func plain(output []byte) string {
	var b strings.Builder
	for line := range strings.Lines(screen.Text(output)) {
		b.WriteString(line[len(stamp().FindString(line)):])
	}
	return b.String()
}
