package words

// This file inflects the English nouns by which frameworks name resources and their members.

import (
	"slices"
	"strings"
)

var uncountable = strings.Fields("equipment fish information jeans money news police rice series sheep species")

// endings holds a plural's and its singular's. The first that fits counts.
var endings = [][2]string{
	{"people", "person"}, {"children", "child"}, {"women", "woman"}, {"movies", "movie"}, {"zombies", "zombie"},
	{"quizzes", "quiz"}, {"matrices", "matrix"}, {"vertices", "vertex"}, {"indices", "index"}, {"aliases", "alias"},
	{"statuses", "status"}, {"buses", "bus"}, {"analyses", "analysis"}, {"media", "medium"}, {"data", "datum"},
	{"lves", "lf"}, {"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"caches", "cache"}, {"ches", "ch"}, {"shes", "sh"},
	{"heroes", "hero"}, {"atoes", "ato"}, {"knives", "knife"}, {"wives", "wife"}, {"diagnoses", "diagnosis"},
	{"theses", "thesis"}, {"crises", "crisis"}, {"mice", "mouse"},
}

func isUncountable(noun string) bool {
	return slices.Contains(uncountable, noun[strings.LastIndexAny(noun, "_-")+1:])
}

// Singular returns the singular of a noun.
func Singular(noun string) string {
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(noun, ending[0]); ok && !isUncountable(noun) {
			return stem + ending[1]
		}
	}
	if isUncountable(noun) || strings.HasSuffix(noun, "ss") || strings.HasSuffix(noun, "status") {
		return noun
	}
	return strings.TrimSuffix(noun, "s")
}

// Plural is the inverse of [Singular]. It leaves a plural as it is.
func Plural(noun string) string {
	for _, ending := range endings {
		stem, ok := strings.CutSuffix(noun, ending[1])
		isAfterVowel := ending[1] == "y" && strings.TrimRight(stem, "aeiou") != stem
		if ok && !isAfterVowel && !isUncountable(noun) {
			return stem + ending[0]
		}
	}
	if isUncountable(noun) {
		return noun
	}
	return strings.TrimSuffix(noun, "s") + "s"
}
