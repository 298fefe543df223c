package lang

// A Household is a language with its guests, which are analysed together; see [Info.Host].
type Household struct {
	Language Language
	Guests   []Language
}

// LanguageOf returns the language of one of the household's files.
func (h Household) LanguageOf(path string) Language {
	for _, guest := range h.Guests {
		if guest.Info().Owns(path) {
			return guest
		}
	}
	return h.Language
}

// IsGuest reports whether one of the household's files is a guest's.
func (h Household) IsGuest(path string) bool { return h.LanguageOf(path) != h.Language }
