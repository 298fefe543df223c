package naming

// This file reads how code names its templates and its components.

import (
	"path"
	"strings"

	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang/syntax"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/lang/wiring"
	"ripple/index"
)

// readRendering records the template that a call names by its short name.
func (r *Reader) readRendering(call *syntax.Expr) {
	if !isAmong(call.Callee(), r.Renders) {
		return
	}
	name := call.Arg(0)
	if !name.Is(syntax.Literal) {
		name = Keyword(call, "action template partial view markdown")
	}
	if name.Is(syntax.Literal) {
		r.AddView(r.offsetOf(name), name.Text)
	}
}

// AddView records that the code at an offset may render a template.
func (r *Reader) AddView(offset int, name string) {
	if name == "" || template.Is(name) || strings.ContainsAny(name, " <*") {
		return
	}
	name = strings.ReplaceAll(name, ".", "/")
	r.AddKey(offset, index.Files.Ref(path.Join("views", name)), index.MayRequire)
	if !strings.Contains(name, "/") {
		r.AddOwnView(offset, name)
	}
}

// AddOwnView is like [Reader.AddView], for the folder of views that is named after a controller or a mailer.
func (r *Reader) AddOwnView(offset int, name string) {
	for _, folder := range []string{"/controllers/", "/mailers/"} {
		if _, own, ok := strings.Cut("/"+r.File.Path, folder); ok {
			own = strings.TrimSuffix(strings.TrimSuffix(own, path.Ext(own)), "_controller")
			r.AddKey(offset, index.Files.Ref(path.Join("views", own, name)), index.MayRequire)
		}
	}
}

// AddComponent records that the symbol at an offset is rendered under a name.
func (r *Reader) AddComponent(offset int, name string) {
	r.AddKey(offset, index.Components.Ref(words.Kebab(name)), index.Provide)
}

// AddComponentOf is like [Reader.AddComponent], for a symbol that may be declared elsewhere.
func (r *Reader) AddComponentOf(offset int, symbol wiring.Node, name string) {
	r.AddComponent(offset, name)
	r.Keys[len(r.Keys)-1].Provider = symbol
}

// BindComponent says which symbol the file's own markup renders under a name. That markup must have been read.
func (r *Reader) BindComponent(name string, symbol wiring.Node) {
	for i, key := range r.Keys {
		if key.Kind == index.Require && key.Ref == index.Components.Ref(words.Kebab(name)) {
			r.Keys[i].Provider = symbol
		}
	}
}

// AddRendered records the components that some markup of the file may name, other than those that are resolved.
func (r *Reader) AddRendered(markup syntax.Span, names func(string) template.Words) {
	for at, name := range names(r.Text.Content[markup.Start:markup.End]) {
		offset := markup.Start + at
		_, inComment := syntax.SpanAt(r.File.Comments, offset)
		if !inComment && len(r.Meanings(offset)) == 0 && r.Libraries[words.Pascal(name)] == "" {
			r.AddKey(offset, index.Components.Ref(words.Kebab(name)), index.Require)
		}
	}
}
