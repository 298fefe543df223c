package ruby

import (
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/tree"
	"ripple/index"
)

func (r *reader) scan() {
	for n := range r.Names() {
		switch {
		case n.Has("module"):
			name, offset := r.Unquote(n.Span())
			r.Add(name, offset, syntax.Module, index.Import)
		case n.Is("simple_symbol"):
			r.mentionSymbol(n)
		case n.Has("string"):
			r.AddQuoted(n.Span())
		case n.Is("super"):
			_, method := syntax.Split(r.Owner(n.Start()).Name)
			r.Add(method, n.Start(), syntax.Member, index.ExactCall|index.Unwritten)
		case n.Is("instance_variable"):
			r.mentionVariable(n)
		case !r.Declares(n):
			r.mentionName(n)
		}
	}
}

func (r *reader) mentionName(n tree.Node) {
	m := r.Mention(n)
	m.Scope.Forget()
	m.Receiver.IsName = false
	switch {
	case m.Place == syntax.Key:
		m.Kind = index.Write
	case n.Is("constant"):
		if m.Kind == index.Extend && !r.Owner(m.Offset).Kind.IsType() {
			m.Kind = index.Read
		}
	case n.Role() == "name" && !m.Scope.Local: // it declares something that is no symbol
		m.Scope.Local = true
	case m.Place == syntax.Bare && n.Says("new") && !m.Scope.Local:
		m.Scope.InFile = true
		m.Kind = index.Call | index.Unwritten
	case n.Says("described_class"):
		m.Scope.InFile = true
		m.Kind = index.Read | index.Unwritten
		if n.Parent().Field("method").Says("new") {
			m.Kind = index.Call | index.Unwritten
		}
	case m.Place == syntax.Bare && r.lets[m.Name]:
		m.Scope.Local = true
	case !m.Scope.Local || n.Role() == "method": // with or without brackets
		m.Scope.Local = false
		if m.Kind != index.Write {
			m.Kind = index.Call
		}
	}
}

// mentionVariable adds an instance variable, if its class declares a reader or a writer for it.
func (r *reader) mentionVariable(n tree.Node) {
	name := n.Text()[1:]
	if i, ok := r.Symbol(syntax.Join(r.classAt(n), name)); ok && r.File.Symbols[i].Kind == index.KindField {
		r.Add(name, n.Start()+1, syntax.Member, syntax.UseOf(n))
	}
}

func (r *reader) classAt(n tree.Node) string { return r.classes[n.Within("class", "module")] }

var callback = lazy.Regexp(`^(?:(?:prepend_)?(?:before|after|around)_\w+|validate|helper_method|alias_method|rescue_from)$`)

// namesOwnMethod reports whether a symbol is given to a call that has its class run the method of that name.
func namesOwnMethod(symbol tree.Node) bool {
	holder := symbol.Parent()
	if holder.Is("pair") {
		isCondition := symbol.Role() == "value" && holder.Field("key").Says("if", "unless", "with")
		return isCondition && holder.Parent().Parent().Parent().Parent().Is("class")
	}
	call := holder.Parent()
	return !call.Field("receiver").Exists() && callback().MatchString(call.Field("method").Text())
}

// mentionSymbol adds the method that a symbol may name.
func (r *reader) mentionSymbol(n tree.Node) {
	name := n.Text()[1:]
	offset := n.Start() + 1
	call := n.Parent().Parent()
	switch {
	case r.DeclaresAt(offset):
	case namesOwnMethod(n):
		r.Add(name, offset, syntax.Member, index.Read)
		if strings.HasSuffix(call.Field("method").Text(), "_action") {
			r.mentionFilter(name, offset, call)
		}
	case n.Parent().Is("block_argument"),
		call.Field("method").Says("send", "public_send", "try") && n == n.Parent().Child(0):
		r.Add(name, offset, syntax.Member, index.Call)
	default:
		r.Add(name, offset, syntax.Quoted, index.Read)
	}
}

// mentionFilter has each action of a controller call a filter that runs for it.
func (r *reader) mentionFilter(name string, offset int, call tree.Node) {
	listed := map[string][]string{}
	for pair := range call.Field("arguments").Children() {
		listed[pair.Field("key").Text()] = strings.FieldsFunc(pair.Field("value").Text(), func(c rune) bool {
			return strings.ContainsRune(":[](), \n'\"", c)
		})
	}
	for i, symbol := range r.File.Symbols {
		class, action := syntax.Split(symbol.Name)
		isPublicMethod := symbol.Kind == index.KindMethod && symbol.Flags&index.Public != 0
		isAction := class == r.classAt(call) && isPublicMethod && action != name
		isListed := listed["only"] == nil || slices.Contains(listed["only"], action)
		if isAction && isListed && !slices.Contains(listed["except"], action) {
			r.Add(name, offset, syntax.Member, index.Call|index.Unwritten).From = i
		}
	}
}
