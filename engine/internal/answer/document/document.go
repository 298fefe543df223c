// Package document writes an answer that is made of blocks of verbatim text: as tags,
// as Markdown or as JSON. No text can close its own block.
package document

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"ripple/engine/internal/base/prose"
)

// A Format is a way to write a document.
type Format string

// The formats.
const (
	Tagged   Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
)

// A Document is an answer before it is written.
type Document struct {
	Message string   `json:"message,omitempty"` // the user's instruction
	Root    string   `json:"root,omitempty"`
	Notes   []string `json:"notes"`
	Skipped []string `json:"skipped,omitempty"`  // what cannot be shown, each with the reason
	LeftOut []string `json:"left_out,omitempty"` // what did not fit
	Blocks  []Block  `json:"blocks"`

	Partial bool `json:"partial"` // a note names a gap in the index
}

// A Block is one text, and what is to be said about it.
type Block struct {
	Kind   string `json:"kind"`
	Path   string `json:"path,omitempty"`
	Symbol string `json:"symbol,omitempty"`
	Lines  string `json:"lines,omitempty"`
	Status string `json:"status,omitempty"`

	Command  string `json:"command,omitempty"`
	Exit     *int   `json:"exit,omitempty"`
	Dir      string `json:"dir,omitempty"`
	Time     string `json:"time,omitempty"`
	Duration string `json:"duration,omitempty"`

	Reason  string `json:"reason,omitempty"`
	Warning string `json:"warning,omitempty"` // how the text differs from the file
	Masked  []int  `json:"masked_lines,omitempty"`
	Text    string `json:"text"`
	Items   any    `json:"items,omitempty"` // the text as data, for JSON alone
}

// Note adds a sentence at the top.
func (d *Document) Note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// Skip names something that cannot be shown.
func (d *Document) Skip(name string, reason any) {
	d.Skipped = append(d.Skipped, fmt.Sprintf("%s (%v)", name, reason))
}

// Write returns the document in a format.
func (d Document) Write(format Format) string {
	if format == JSON {
		d.Notes = append([]string{}, d.Notes...)
		d.Blocks = append([]Block{}, d.Blocks...)
		text, _ := prose.JSON(d) // it holds nothing that JSON cannot
		return text
	}
	var b strings.Builder
	size := 0
	for _, block := range d.Blocks {
		size += len(block.Text) + 128
	}
	b.Grow(size)
	switch {
	case d.Message != "" && format == Markdown:
		b.WriteString(d.Message + "\n\n")
	case d.Message != "":
		Block{Kind: "instruction", Text: d.Message}.writeTagged(&b)
	}
	if notes := d.notes(); notes != "" {
		b.WriteString(Block{Kind: "notes", Text: notes}.Write(format))
	}
	for _, block := range d.Blocks {
		block.write(&b, format)
	}
	return b.String()
}

func (d Document) notes() string {
	var b strings.Builder
	if d.Root != "" {
		b.WriteString("Project: " + prose.Printable(d.Root) + "\n")
	}
	list := func(title, indent string, items []string) {
		for _, item := range items {
			b.WriteString(title + indent + prose.Printable(item) + "\n")
			title = ""
		}
	}
	list("", "", d.Notes)
	list("Skipped:\n", "  ", d.Skipped)
	list("Left out, for lack of room:\n", "  ", d.LeftOut)
	return b.String()
}

// Write returns the block as it would stand in a document.
func (k Block) Write(format Format) string {
	if format == JSON {
		text, _ := prose.JSON(k) // it holds nothing that JSON cannot
		return text
	}
	var b strings.Builder
	k.write(&b, format)
	return b.String()
}

func (k Block) write(b *strings.Builder, format Format) {
	if format == Markdown {
		k.writeMarkdown(b)
	} else {
		k.writeTagged(b)
	}
}

func (k Block) attributes(yield func(name, value string) bool) {
	var exit string
	if k.Exit != nil {
		exit = strconv.Itoa(*k.Exit)
	}
	masked := make([]string, len(k.Masked))
	for i, line := range k.Masked {
		masked[i] = strconv.Itoa(line)
	}
	for _, a := range [...][2]string{
		{"path", k.Path}, {"symbol", k.Symbol}, {"lines", k.Lines}, {"status", k.Status},
		{"command", k.Command}, {"exit", exit}, {"dir", k.Dir}, {"time", k.Time}, {"duration", k.Duration},
		{"reason", k.Reason}, {"masked-lines", strings.Join(masked, ",")}, {"warning", k.Warning},
	} {
		if a[1] != "" && !yield(a[0], prose.Printable(a[1])) {
			return
		}
	}
}

var attributeEscapes = strings.NewReplacer(`"`, "&quot;", "<", "&lt;", ">", "&gt;")

// writeTagged numbers the tag if the text holds its end: <file-1>…</file-1>.
func (k Block) writeTagged(b *strings.Builder) {
	tag := k.Kind
	if _, rest, found := strings.Cut(k.Text, "</"+tag); found {
		taken := map[string]bool{}
		for part := range strings.SplitSeq(rest, "</"+tag) {
			taken[part[:len(part)-len(strings.TrimLeft(part, "-0123456789"))]] = true
		}
		n := 1
		for taken["-"+strconv.Itoa(n)] {
			n++
		}
		tag += "-" + strconv.Itoa(n)
	}
	b.WriteString("<" + tag)
	for name, value := range k.attributes {
		b.WriteString(" " + name + `="` + attributeEscapes.Replace(value) + `"`)
	}
	b.WriteString(">\n")
	k.writeText(b)
	b.WriteString("</" + tag + ">\n")
}

func (k Block) writeMarkdown(b *strings.Builder) {
	b.WriteString("## " + k.Kind)
	separator := ": "
	for name, value := range k.attributes {
		b.WriteString(separator + name + " " + prose.CodeSpan(value))
		separator = ", "
	}
	fence := prose.Backticks(k.Text, 3)
	info := strings.TrimPrefix(path.Ext(k.Path), ".")
	if k.Kind == "diff" {
		info = "diff"
	} else if strings.Trim(info, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		info = ""
	}
	b.WriteString("\n\n" + fence + info + "\n")
	k.writeText(b)
	b.WriteString(fence + "\n\n")
}

func (k Block) writeText(b *strings.Builder) {
	b.WriteString(k.Text)
	if k.Text != "" && !strings.HasSuffix(k.Text, "\n") {
		b.WriteByte('\n')
	}
}
