package index

import "ripple/internal/codec"

// A Gap is a reason why a file's facts are not the whole truth.
type Gap struct {
	// Cause is a sentence without the file's path, with the remedy if there is one, so that
	// files with the same trouble can be counted together. Detail is what differs among them.
	Cause, Detail string

	Reach Reach
	Names []string // if the reach is OnlyNames
}

// A Reach says which uses a gap may hide.
type Reach uint8

// The reaches, the widest first.
const (
	// AnyName may hide a use at any word of the file's code.
	AnyName Reach = iota
	// OnlyDoubts hides none but those that the facts hold as doubts.
	OnlyDoubts
	// OnlyNames hides none but those of the gap's names, which the facts hold as doubts.
	OnlyNames
)

func codeGap(c *codec.Codec, g *Gap) {
	codec.String(c, &g.Cause)
	codec.String(c, &g.Detail)
	codec.Number(c, &g.Reach)
	codec.List(c, &g.Names, codec.String)
}

func codeGaps(c *codec.Codec, gaps *[]Gap) { codec.List(c, gaps, codeGap) }

// packGaps returns the form in which a graph's tables hold a file's gaps. Most files have none.
func packGaps(gaps []Gap) string {
	if len(gaps) == 0 {
		return ""
	}
	return string(codec.Encode(&gaps, codeGaps))
}

func unpackGaps(packed string) []Gap {
	if packed == "" {
		return nil
	}
	return *codec.Decode([]byte(packed), codeGaps) // the tables have passed their checksum
}
