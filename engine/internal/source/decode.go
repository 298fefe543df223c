package source

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	utf16 "golang.org/x/text/encoding/unicode"
)

// ErrBinary is the error for bytes that are no text in any encoding.
var ErrBinary = errors.New("it is binary")

// Decode returns the text in a file's bytes. It knows UTF-8 and UTF-16, obeys a
// "coding:" comment, and otherwise chooses between Shift-JIS and Latin-1.
func Decode(data []byte) (*Text, error) {
	data, recoded := bytes.CutPrefix(data, []byte("\uFEFF"))
	if enc := encodingOf(data); enc != nil {
		decoded, err := enc.NewDecoder().Bytes(data)
		if err != nil {
			return nil, ErrBinary
		}
		data, recoded = decoded, true
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, ErrBinary
	}
	content := string(data)
	if strings.IndexByte(content, '\r') >= 0 {
		content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\r", "\n")
	}
	text := New(content)
	text.Recoded = recoded
	return text, nil
}

var codingComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:.*\n)?.*coding[:=][ \t]*([-\w.]+)`) })

// encodingOf returns the encoding of bytes that are not UTF-8, and else nil.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), startsAsWide(data, 0):
		return utf16.UTF16(utf16.LittleEndian, utf16.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), startsAsWide(data, 1):
		return utf16.UTF16(utf16.BigEndian, utf16.UseBOM)
	case utf8.Valid(data):
		return nil
	}
	if match := codingComment().FindSubmatch(data[:min(len(data), 512)]); match != nil {
		if enc, err := htmlindex.Get(string(match[1])); err == nil {
			return enc
		}
	}
	if decoded, err := japanese.ShiftJIS.NewDecoder().Bytes(data); err == nil && isJapanese(string(decoded)) {
		return japanese.ShiftJIS
	}
	return charmap.Windows1252
}

// startsAsWide reports whether data opens with ASCII in every other byte, from
// the given one, and zeros between.
func startsAsWide(data []byte, first int) bool {
	const sample = 8
	if len(data) < sample || len(data)%2 != 0 {
		return false
	}
	for i := 0; i < sample; i += 2 {
		if c := data[i+first]; c < '\t' || c >= utf8.RuneSelf || data[i+1-first] != 0 {
			return false
		}
	}
	return true
}

// isJapanese tells real Shift-JIS from Latin-1 that happens to decode as it,
// which yields lone ideographs amid Latin letters.
func isJapanese(text string) bool {
	run, longest := 0, 0
	for _, r := range text {
		switch {
		case r == utf8.RuneError:
			return false
		case r < 0xff00 && unicode.In(r, unicode.Hiragana, unicode.Katakana):
			longest = 2
		case unicode.Is(unicode.Han, r):
			run++
			longest = max(longest, run)
		default:
			run = 0
		}
	}
	return longest >= 2
}
