package words

// This file spells a name as the conventions of other languages do.

import (
	"strings"
	"unicode"
)

// Parts returns the words that a name is made of, in small letters: "user" and "id" for UserID, user_id and user-id.
func Parts(name string) (parts []string) {
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' || !inWord(r) }) {
		letters := []rune(piece)
		start := 0
		for i := 1; i < len(letters); i++ {
			endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
				parts = append(parts, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
		parts = append(parts, strings.ToLower(string(letters[start:])))
	}
	return parts
}

// Snake spells a name as due_at.
func Snake(name string) string { return strings.Join(Parts(name), "_") }

// Kebab spells a name as due-at.
func Kebab(name string) string { return strings.Join(Parts(name), "-") }

// Camel spells a name as dueAt.
func Camel(name string) string {
	parts := Parts(name)
	for i := 1; i < len(parts); i++ {
		parts[i] = capitalized(parts[i])
	}
	return strings.Join(parts, "")
}

// Pascal spells a name as DueAt.
func Pascal(name string) string { return capitalized(Camel(name)) }

// Folded returns what all those spellings of a name have in common.
func Folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || !inWord(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func capitalized(word string) string {
	for _, first := range word {
		return string(unicode.ToUpper(first)) + word[len(string(first)):]
	}
	return ""
}

// Property returns the one spelling of a setting's name that has dots: each part in kebab case. Any other name stays.
func Property(name string) string {
	parts := strings.Split(name, ".")
	if len(parts) == 1 {
		return name
	}
	for i, part := range parts {
		parts[i] = Kebab(part)
	}
	return strings.Join(parts, ".")
}
