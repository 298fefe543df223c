package protocol

import "unicode/utf16"

// Character returns the column, in UTF-16 code units, of a byte offset in a
// line. Both count from 0. An offset past the end means the end.
func Character(line string, offset int) int {
	character := 0
	for _, r := range line[:max(0, min(offset, len(line)))] {
		character += utf16.RuneLen(r)
	}
	return character
}

// Offset is the inverse of [Character].
func Offset(line string, character int) int {
	for offset, r := range line {
		character -= utf16.RuneLen(r)
		if character < 0 {
			return offset
		}
	}
	return len(line)
}
