package python

import (
	"ripple/engine/internal/lang"
)

func (Language) Checks() lang.Checks {
	return lang.Checks{
		FaultOf: faultOf, Abstract: isAbstractMethod, Calls: lang.Calls{AreCounted: true, Keyword: "="},
		MethodCatchers: catchers, FieldCatchers: catchers,
	}
}

var catchers = []string{"__getattr__", "__getattribute__"}

func isAbstractMethod(heading, _ string, _ bool) bool {
	return lang.HoldsAny(heading, "@abstractmethod", "@abc.abstractmethod")
}

// faults holds the codes of ty, and then those of pyright.
var faults = map[string]lang.Fault{
	"invalid-syntax":                     lang.SyntaxFault,
	"unresolved-reference":               lang.NameFault,
	"unresolved-attribute":               lang.MemberFault,
	"missing-argument":                   lang.ArgumentFault,
	"unknown-argument":                   lang.ArgumentFault,
	"too-many-positional-arguments":      lang.ArgumentFault,
	"parameter-already-assigned":         lang.ArgumentFault,
	"positional-only-parameter-as-kwarg": lang.ArgumentFault,

	"":                           lang.SyntaxFault,
	"reportUndefinedVariable":    lang.NameFault,
	"reportMissingImports":       lang.ModuleFault,
	"reportAttributeAccessIssue": lang.MemberFault,
}

func faultOf(code, message string) lang.Fault {
	switch {
	case code == "unresolved-import" && lang.HoldsAny(message, "has no member"), lang.HoldsAny(message, "unknown import symbol"):
		return lang.NameFault
	case code == "unresolved-import":
		return lang.ModuleFault
	case code == "reportCallIssue" && lang.HoldsAny(message, "missing for parameter", "No parameter named", "positional argument"):
		return lang.ArgumentFault
	}
	return faults[code]
}
