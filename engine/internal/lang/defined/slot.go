package defined

import (
	"slices"

	"ripple/engine/internal/base/program"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/analysis"
	"ripple/engine/internal/lang/servers"
)

// A Slot is the part of a built-in language that has no server, unless a definition of the
// user's gives it one. It implements [lang.Language] and [lang.Defined].
type Slot struct {
	lang.Plain

	info *lang.Info
	own  *Language // nil for none
}

// slotted is a language that embeds a Slot.
type slotted interface{ slot() *Slot }

func (s *Slot) slot() *Slot { return s }

// NewSlot returns a language's slot, filled by the definition that has its name or its first extension.
func NewSlot(info *lang.Info, defined []lang.Language) *Slot {
	for _, l := range defined {
		own, ok := l.(*Language)
		if !ok || own.info.Name != info.Name && !own.info.Owns(info.Extensions[0]) {
			continue
		}
		both := *info
		both.Aliases = append(slices.Clip(info.Aliases), own.info.Name)
		both.Extensions = slices.Concat(info.Extensions, own.info.Extensions)
		both.Config = slices.Concat(info.Config, own.info.Config)
		both.Tests.Files = slices.Concat(info.Tests.Files, own.info.Tests.Files)
		return &Slot{info: &both, own: own}
	}
	return &Slot{info: info}
}

// Others returns the user's languages that fill no slot of the built-in ones.
func Others(defined, builtIn []lang.Language) []lang.Language {
	return slices.DeleteFunc(slices.Clone(defined), func(own lang.Language) bool {
		return slices.ContainsFunc(builtIn, func(l lang.Language) bool {
			holder, ok := l.(slotted)
			return ok && holder.slot().own == own
		})
	})
}

// Info implements [lang.Language].
func (s *Slot) Info() *lang.Info { return s.info }

// Servers returns the user's, or else a description of none.
func (s *Slot) Servers() *servers.Description {
	if s.own == nil {
		return &servers.Description{Language: s.info.Name}
	}
	return s.own.Servers()
}

// Key implements [lang.Defined].
func (s *Slot) Key() uint64 {
	if s.own == nil {
		return 0
	}
	return s.own.Key()
}

// Setup implements [lang.Language].
func (s *Slot) Setup(tree analysis.Tree, _ program.Project, _ *servers.Server) lang.Setup {
	files := s.info.ConfigFiles(tree)
	if s.own == nil {
		return lang.Setup{Files: files}
	}
	return s.own.setup(files)
}
