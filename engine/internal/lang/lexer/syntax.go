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

	// Directive returns what a program obeys in a comment. It may be nil.
	Directive func(comment string) Directive

	Regexps    bool // a slash may open a regular expression
	Markup     bool // prose may stand between tags
	Indented   bool // indentation makes blocks
	Docstrings bool // a string that is a whole statement is a comment

	NestedComments bool // a block comment may hold others
	Lifetimes      bool // an apostrophe before a name opens no literal, unless one follows it
	DigitQuotes    bool // an apostrophe may separate digits

	// RawString returns the opener and the closer of the raw string that a text
	// starts with, if its closer depends on its opener.
	RawString func(text string) (opener, closer string)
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
