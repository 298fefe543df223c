package syntax

// This file holds a file's code in a form that all languages share. It keeps only what moves
// values about: calls, assignments, functions and the strings that URLs are made of.

// An Expr is an expression or a statement.
type Expr struct {
	Span
	Form Form
	Text string // a name, or a literal without its quotes
	At   int    // the offset of the name

	Of   *Expr   // see the forms
	Args []*Expr // likewise

	Params     []*Expr // of a Function, as pairs with their defaults; the bases of a Class
	Decorators []*Expr // of either; annotations and attributes too
	Choices    []*Expr // of a List that is a choice: those of its Args that it may give
	Branch     Span    // of an Assign: the part of a condition that it is in, if any
	Declares   bool    // an Assign makes a new variable
}

// A Form is a kind of [Expr].
type Form uint8

// The forms.
const (
	Other    Form = iota // Args are the parts that are of any interest
	Literal              // a string
	Concat               // Args make up a string
	Name                 // a bare one
	Select               // a member of Of
	Index                // an element of Of
	Call                 // of Of, with Args
	List                 // a collection of Args, or a choice among them
	Pair                 // a key or a keyword, with its value as the one of Args; Of may be the key
	Assign               // the first of Args goes to Of, which may be a List; the rest is a loop's body
	Return               // of the one of Args
	Function             // Args are its body
	Class                // Args are its members
)

// Arg returns one of an expression's Args, or nil.
func (e *Expr) Arg(i int) *Expr {
	if e == nil || i < 0 || i >= len(e.Args) {
		return nil
	}
	return e.Args[i]
}

// Parts returns the Args of an expression, which may be nil.
func (e *Expr) Parts() []*Expr {
	if e == nil {
		return nil
	}
	return e.Args
}

// Is reports whether there is an expression, and it has any of the forms.
func (e *Expr) Is(forms ...Form) bool {
	for _, form := range forms {
		if e != nil && e.Form == form {
			return true
		}
	}
	return false
}

// Callee returns the last name of a name, of a member, or of the one that is called.
func (e *Expr) Callee() string {
	if e.Is(Call) {
		e = e.Of
	}
	if e.Is(Name, Select) {
		return e.Text
	}
	return ""
}

// Spelling returns the text of a string, with "{}" for each part that is not written out. It is
// empty if there is no expression.
func (e *Expr) Spelling() (text string) {
	switch {
	case e.Is(Literal):
		return e.Text
	case e.Is(Concat):
		for _, part := range e.Args {
			text += part.Spelling()
		}
	case e != nil:
		text = "{}"
	}
	return text
}

// Words returns a string, or those among the parts of an expression.
func (e *Expr) Words() (words []string) {
	if e.Is(Literal) {
		return []string{e.Text}
	}
	for _, part := range e.Parts() {
		words = append(words, part.Words()...)
	}
	return words
}

// Inert reports whether evaluating an expression moves no value.
func (e *Expr) Inert() bool {
	return e == nil || e.Is(Literal, Name) || e.Form == Other && len(e.Args) == 0 || e.Is(Select, Index) && e.Of.Inert()
}
