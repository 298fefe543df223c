package lexer

// A Syntax is the little that the lexer must know of a language.
type Syntax struct {
	LineComment  string
	BlockComment [2]string // its opener and its closer

	// Quotes lists the forms of string, those with the longest opener first.
	Quotes []Quote
	// QuotePrefixes holds the letters that may stand right before a quote.
	QuotePrefixes string

	// NameBytes holds the punctuation that names may contain, besides "_".
	NameBytes string

	// Directives lists the starts of comments that a compiler obeys.
	Directives []string
	// Imports lists the words that open a statement of imports.
	Imports []string

	Regexps    bool // a slash may open a regular expression
	Markup     bool // prose may stand between tags
	Indented   bool // indentation makes blocks
	Docstrings bool // a string that is a whole statement is a comment
}

// A Quote is one form of string literal.
type Quote struct {
	Open, Close string
	Multiline   bool
	Raw         bool // a backslash escapes nothing

	// Hole opens an expression inside the string, which a brace closes. If
	// HolePrefixes is set, it does so only after one of those letters.
	Hole, HolePrefixes string
}

// The syntaxes of the languages that ripple knows.
var (
	Go = &Syntax{
		LineComment:  "//",
		BlockComment: [2]string{"/*", "*/"},
		Quotes: []Quote{
			{Open: `"`, Close: `"`},
			{Open: "'", Close: "'"},
			{Open: "`", Close: "`", Multiline: true, Raw: true},
		},
		Directives: []string{"//go:", "//export "},
		Imports:    []string{"import", "package"},
	}

	Python = &Syntax{
		LineComment: "#",
		Quotes: []Quote{
			{Open: `"""`, Close: `"""`, Multiline: true, Hole: "{", HolePrefixes: "fFtT"},
			{Open: "'''", Close: "'''", Multiline: true, Hole: "{", HolePrefixes: "fFtT"},
			{Open: `"`, Close: `"`, Hole: "{", HolePrefixes: "fFtT"},
			{Open: "'", Close: "'", Hole: "{", HolePrefixes: "fFtT"},
		},
		QuotePrefixes: "rRbBuUfFtT",
		Imports:       []string{"import", "from"},
		Indented:      true,
		Docstrings:    true,
	}

	TypeScript = &Syntax{
		LineComment:  "//",
		BlockComment: [2]string{"/*", "*/"},
		Quotes: []Quote{
			{Open: `"`, Close: `"`},
			{Open: "'", Close: "'"},
			{Open: "`", Close: "`", Multiline: true, Hole: "${"},
		},
		NameBytes: "$#",
		Imports:   []string{"import"},
		Regexps:   true,
		Markup:    true,
	}
)
