package java

import (
	"strings"

	"ripple/engine/internal/lang"
)

func (Language) Checks() lang.Checks {
	return lang.Checks{
		FaultOf: faultOf, IsCompiled: lang.Always, Abstract: lang.HasNoBody,
		Calls: lang.Calls{AreCounted: true, NameIsLast: true},
	}
}

// faultOf knows javac's codes.
func faultOf(code, _ string) lang.Fault {
	switch code = strings.TrimPrefix(code, "compiler.err."); {
	case strings.HasPrefix(code, "cant.resolve"):
		return lang.NameFault
	case code == "doesnt.exist":
		return lang.ModuleFault
	case strings.HasPrefix(code, "cant.apply"):
		return lang.ArgumentFault
	case lang.HoldsAny(code, "expected", "illegal.start", "illegal.char", "unclosed", "premature.eof", "not.stmt"):
		return lang.SyntaxFault
	}
	return lang.TypeFault
}
