package testplan

import (
	"path"

	"ripple/engine/internal/lang"
	"ripple/engine/internal/query/suite"
)

// Shares says how many of the tests in each file and folder are on a list.
type Shares struct{ listed, all map[string]int }

// Gather counts the tests on a list, and those of the whole suite.
func Gather(s *suite.Suite, tests []int) Shares {
	listed := map[string]int{}
	all := map[string]int{}
	for _, n := range tests {
		listed[s.Tests[n].Path]++
	}
	for _, test := range s.Tests {
		all[test.Path]++
	}
	return Shares{withFolders(listed), withFolders(all)}
}

func withFolders(files map[string]int) map[string]int {
	places := map[string]int{}
	for file, n := range files {
		for place := range lang.Upward(file) {
			places[place] += n
		}
	}
	return places
}

// In returns how many tests of a file or a folder are on the list, and how many it has.
func (s Shares) In(place string) (listed, all int) { return s.listed[place], s.all[place] }

// HasMost reports whether the list has so many tests of a file or a folder that it is better
// said by its name.
func (s Shares) HasMost(place string) bool {
	const many = 5
	listed, all := s.In(place)
	return listed >= many && 4*listed >= 3*all
}

// Around returns the widest place, from a file up to a folder, that the list has most of, or ""
// if there is none. Of those that hold the same listed tests, it is the narrowest.
func (s Shares) Around(file, top string) (widest string) {
	for place := file; lang.Within(top, place); place = path.Dir(place) {
		if s.HasMost(place) && s.listed[place] > s.listed[widest] {
			widest = place
		}
		if place == "." {
			break
		}
	}
	return widest
}
