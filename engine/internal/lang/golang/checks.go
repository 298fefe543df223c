package golang

import (
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/golang/gofacts"
)

var faults = map[string]lang.Fault{
	gofacts.SyntaxError: lang.SyntaxFault,
	gofacts.ImportCycle: lang.SyntaxFault, // as no missing library can cause it
	gofacts.NoImport:    lang.ModuleFault,
	gofacts.Undefined:   lang.NameFault,
	gofacts.Unpromoted:  lang.HeirFault,
	gofacts.NotUsed:     lang.TypeFault,
}

func (Language) Checks() lang.Checks {
	return lang.Checks{
		FaultOf: func(code, _ string) lang.Fault { return faults[code] }, IsCompiled: lang.Always,
		Calls: lang.Calls{NameIsFirst: true, InActions: true},
	}
}
