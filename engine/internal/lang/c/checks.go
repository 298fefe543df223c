package c

import "ripple/engine/internal/lang"

func (Language) Checks() lang.Checks {
	return lang.Checks{IsCompiled: lang.Always, Calls: lang.Calls{AreCounted: true, NameIsLast: true}}
}
