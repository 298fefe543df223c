package possible

// This file tells the likely places from the unlikely. It only orders them: none is ruled out.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/base/source"
	"ripple/engine/internal/base/words"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/catalog"
	"ripple/engine/internal/lang/lexer"
	"ripple/engine/internal/lang/template"
	"ripple/engine/internal/query/keys"
	"ripple/engine/internal/query/symbolid"
	"ripple/index"
)

const (
	fair     = 0.1  // the least chance of a likely place
	unlikely = 0.04 // what is left of a chance that has something against it
)

// A scale weighs the sites of a finder.
type scale struct {
	*finder
	texts  map[string]*source.Text
	inCode map[string]map[int]bool // the offsets of the names in each template's code
}

// weigh corrects the chance of each site by what stands around it.
func (f *finder) weigh() {
	s := scale{f, map[string]*source.Text{}, map[string]map[int]bool{}}
	for _, p := range f.pools {
		if len(p.targets) == 0 || len(p.sites) == 0 || p.targets[0].isWord {
			continue
		}
		near := f.filesNear(slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool { return t.isGone }))
		for i := range p.sites {
			site := &p.sites[i]
			owner, isIndexed := site.Owner.Get()
			at := place{scale: s, pool: p, Site: site, isNear: isIndexed && near[f.g.FileOf(owner)]}
			switch {
			case isIndexed && f.g.Is(owner, index.Generated), lang.IsMigration(site.Path), !at.isLikely():
				site.Chance *= unlikely
			case site.Why != Maker && site.Why != InString:
				site.Chance = max(site.Chance, fair+site.Chance/4)
			}
		}
	}
}

// A place is one site of a pool.
type place struct {
	scale
	*Site
	pool   *pool
	isNear bool // its file knows of the symbol, of its type or of its file
}

// around returns the text before the name and after it. Past some number of files it is not read, and is blank.
func (p place) around() (before, after string) {
	const maxFiles = 100
	text, isKnown := p.texts[p.Path]
	if !isKnown && len(p.texts) < maxFiles {
		text, _ = p.view.Snapshot.Read(p.Path) // nil if it has just gone
		p.texts[p.Path] = text
	}
	if text == nil {
		return "", ""
	}
	offset := min(text.LineStart(p.Line)+p.Col-1, len(text.Content))
	return text.Content[:offset], text.Content[min(offset+len(p.name()), len(text.Content)):]
}

func (p place) name() string { return p.pool.targets[0].name }

// isRare reports whether the name has several words, and few symbols have it.
func (p place) isRare() bool {
	const few = 3
	isShouted := p.name() == strings.ToUpper(p.name()) && !strings.Contains(p.name(), "_")
	isPlain := words.IsPlain(p.name()) && !strings.ContainsAny(p.name(), "0123456789")
	return !isPlain && !isShouted && len(symbolid.NamesOf(p.view)[p.name()]) <= few
}

// isAlone reports whether no other symbol has the name, and it stands in few places. A library's would in many.
func (p place) isAlone() bool {
	const few = 5
	return len(symbolid.NamesOf(p.view)[p.name()]) == 1 && len(p.pool.sites) <= few
}

func (p place) isData() bool { return !p.pool.kind.Callable() && !p.pool.kind.IsType() }

func (p place) isLikely() bool {
	switch p.Why {
	case Unimported:
		return p.mayImportIt()
	case Untyped, Derived:
		return p.isRare() || p.isAlone() || p.hasFittingReceiver() || p.isNear && p.Chance >= fair ||
			p.Why == Derived && p.isOwnModel()
	case Key:
		return p.isRare() || p.isNear && p.Chance >= fair
	case Library:
		return p.hasFittingReceiver()
	case OtherLanguage:
		before, after := p.around()
		return p.isRare() && standsAsMember(before, after)
	case WholeString:
		return p.isLikelyInString()
	case Template:
		return p.pool.source.IsOutside() || p.isInTemplateCode()
	case Configuration:
		before, _ := p.around()
		return !catalog.Is(p.Path) && (p.isQualified(before) || p.isRare() && (p.isData() || p.isFoundByName()))
	default:
		return true
	}
}

func (p place) isFoundByName() bool {
	return p.pool.language != nil && p.pool.language.Info().Modules.Loading == lang.ByName
}

// mayImportIt reports whether the file has an import that did not resolve and may lead to the symbol.
// Others are of libraries.
func (p place) mayImportIt() bool {
	owner, _ := p.Owner.Get()
	file := p.pool.targets[0].g.Ref(p.pool.targets[0].id).Path
	module := lang.ModuleName(p.pool.language, file)
	return p.Path != file && slices.ContainsFunc(p.g.Info(owner).Gaps, func(gap index.Gap) bool {
		last := path.Base(strings.ReplaceAll(gap.Detail, ".", "/"))
		isOwn := strings.Contains(gap.Detail, module) || strings.Contains("/"+file, "/"+last+"/")
		return gap.Reach == index.AnyName || slices.Contains(gap.Names, p.name()) && (isOwn || p.isRare())
	})
}

// holderWords returns those of the names of the types or the modules that have the symbol, without a plural's ending.
func (p place) holderWords() (all []string) {
	for _, t := range p.pool.targets[:min(len(p.pool.targets), 8)] {
		ref := t.g.Ref(t.id)
		for _, word := range words.Parts(cmp.Or(strings.TrimSuffix(ref.Name, ref.Member()), lang.Stem(ref.Path))) {
			all = append(all, strings.TrimSuffix(word, "s"))
		}
	}
	return all
}

// hasFittingReceiver reports whether the name is taken from something that is called after the symbol's type.
func (p place) hasFittingReceiver() bool {
	before, _ := p.around()
	receiver := strings.TrimRight(before, ".?!&->")
	if receiver == before {
		return false
	}
	parts := words.Parts(receiver[len(strings.TrimRightFunc(receiver, lexer.InWord)):])
	return len(parts) > 0 && slices.Contains(p.holderWords(), strings.TrimSuffix(parts[len(parts)-1], "s"))
}

// isOwnModel reports whether the file is named after the table or the type that has the name.
func (p place) isOwnModel() bool {
	return slices.Contains(p.holderWords(), strings.TrimSuffix(strings.ToLower(lang.Stem(p.Path)), "s"))
}

// isQualified reports whether the name comes after that of its type or its module.
func (p place) isQualified(before string) bool {
	t := p.pool.targets[0]
	if t.language == nil {
		return false
	}
	ref := t.g.Ref(t.id)
	holder := cmp.Or(t.g.Ref(t.g.Parent(t.id)).Member(), lang.ModuleName(t.language, ref.Path))
	qualifier := strings.TrimRight(before, `.:#@\`)
	return qualifier != before && strings.HasSuffix(qualifier, holder)
}

// isLikelyInString takes a string that is just the name. Code is looked up so only by those who have its holder at
// hand.
func (p place) isLikelyInString() bool {
	before, after := p.around()
	isWhole := lang.HasAnySuffix(before, `"`, "'", "`", ":") && !lang.HasAnyPrefix(after, "-", ".", "=", "]")
	isOwnFile := p.Path == p.pool.targets[0].g.Ref(p.pool.targets[0].id).Path
	switch {
	case p.isQualified(before):
		return true
	case !isWhole, isOwnFile && !p.pool.isMember, p.view.Snapshot.Languages.IsSchema(p.Path):
		return false
	case p.isData():
		return p.isRare() || p.isNear && p.pool.isMember && len(symbolid.NamesOf(p.view)[p.name()]) == 1
	}
	return p.isRare() && (p.isNear || p.isFoundByName())
}

// isInTemplateCode reports whether a template has the name as a member or a call, and not in its text.
func (p place) isInTemplateCode() bool {
	before, _ := p.around()
	text := p.texts[p.Path]
	if text == nil {
		return p.isRare()
	}
	if p.inCode[p.Path] == nil {
		p.inCode[p.Path] = template.NameOffsets(p.Path, text.Content)
	}
	t := p.pool.targets[0]
	isMember := lang.HasAnySuffix(before, ".", "->")
	switch {
	case reversal().MatchString(before[max(len(before)-margin, 0):]):
		return len(keys.Provided(t.g, t.id, index.Routes)) > 0
	case p.isRare() && (p.isData() || p.isFoundByName()):
		return true
	case !p.inCode[p.Path][len(before)] || isMember != p.pool.isMember:
		return false
	}
	return !isMember || p.isRare() || p.hasFittingReceiver() || len(symbolid.NamesOf(p.view)[p.name()]) == 1
}

// margin is how many bytes beside a name are looked at.
const margin = 40

var (
	// reversal matches up to a word in the name of a route, where a template asks for its URL.
	reversal = lazy.Regexp(`(?:url|route|path)\w*[ (]+["'][\w:.-]*$`)
	keyEnd   = lazy.Regexp(`\A\s*(?:\??:[^=:]|=[^=]|\})`)
)

// standsAsMember reports whether the text around a name makes it a member or a key, and no variable.
func standsAsMember(before, after string) bool {
	before = strings.TrimRight(before, " \t\n")
	isKey := lang.HasAnySuffix(before, "{", "(", ",") && keyEnd().MatchString(after[:min(len(after), margin)])
	return isKey || lang.HasAnySuffix(before, ".", "->", "::", "{")
}
