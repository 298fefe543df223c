package csharp

import (
	"cmp"
	"path"
	"strings"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/naming"
	"ripple/engine/internal/lang/syntax"
	"ripple/index"
)

// namingRules holds what MediatR, MassTransit and Entity Framework mean by certain names.
var namingRules = &naming.Rules{
	Signals: naming.Signals{
		Send:     "Send SendAsync Publish PublishAsync InvokeAsync AddDomainEvent",
		Handlers: "Handle HandleAsync Consume",
	},
	ORM:      naming.ORM{Tables: "Table", Mapped: columnOf},
	Settings: "GetValue",
	Read:     readView,
}

// columnOf is [naming.ORM.Mapped].
func columnOf(property, declaration string) string {
	if strings.Contains(declaration, "NotMapped") {
		return ""
	}
	return cmp.Or(naming.NamedColumn(declaration), property)
}

// readView records the markup that an action renders, or that stands beside a page's model.
func readView(r *naming.Reader, e *syntax.Expr) {
	if e.Is(syntax.Class) && lang.HoldsAny(r.File.Path, ".cshtml.cs", ".razor.cs") {
		r.AddKey(e.At, index.Files.Ref("/"+strings.TrimSuffix(r.File.Path, ".cs")), index.MayRequire)
	}
	if !e.Is(syntax.Call) || !e.Of.Is(syntax.Name) || e.Callee() != "View" && e.Callee() != "PartialView" {
		return
	}
	class, action := syntax.Split(r.File.Symbols[r.OwnerAt(e.Start)].Name)
	name := cmp.Or(naming.TextOf(e.Arg(0)), strings.TrimSuffix(action, "Async"))
	for _, folder := range []string{strings.TrimSuffix(index.Ref{Name: class}.Member(), "Controller"), "Shared"} {
		r.AddKey(e.Of.At, index.Files.Ref(path.Join("Views", folder, name)+".cshtml"), index.MayRequire)
	}
}
