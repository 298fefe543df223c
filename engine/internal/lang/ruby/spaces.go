package ruby

import (
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
)

// countArgumentSpaces adds a word for each space that makes an argument of what follows a method's
// name, as in "foo -1" and "foo [1]". In some places the grammar reads an operator all the same.
func (r *reader) countArgumentSpaces() {
	var words []syntax.Word
	for n := range r.Tree.Root().All() {
		if n.Is("binary", "element_reference", "scope_resolution") && r.takesArgument(n.Child(0)) {
			words = append(words, syntax.NewWord(" ", n.Child(0).End(), 0))
		}
	}
	r.Insert(words)
}

// takesArgument reports whether an operand names a method, and the sign after it starts an argument.
func (r *reader) takesArgument(operand tree.Node) bool {
	isBareName := operand.Is("identifier") && !r.IsLocal(operand)
	isBareCall := operand.Is("call") && operand.Field("method").End() == operand.End()
	sign := operand.Next()
	if !isBareName && !isBareCall || sign.Start() == operand.End() {
		return false
	}
	touchesNext := sign.Next().Start() == sign.End()
	return sign.Is("[") || touchesNext && sign.Is("-", "+", "*", "**", "&", "/", "%", "<<", "::")
}
