package php

// This file reads the folder that `phpunit --coverage-xml` writes.

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
	"ripple/engine/internal/lang/runlog"
)

var recording = lang.Recording{ReadReport: readCoverage, IsPartlyReported: limitsCoverage, Caching: cachingOf}

var (
	// coversOnly matches what makes PHPUnit report only the code that a test says it is for.
	coversOnly = lazy.Regexp(`@covers|\bCovers(?:Class|Function|Method|Trait|Nothing|Namespace)|\bcovers\(`)

	outerNames = lazy.Regexp(`\b(?:static|global)\s+\$.*`)
	dataSet    = lazy.Regexp(`(?s)(?: with data set |#).*`)
	sharedHook = lazy.Regexp(`(?i)BeforeClass|AfterClass`)
)

func limitsCoverage(text string) bool { return coversOnly().MatchString(text) }

func cachingOf(heading, body string) lang.Caching {
	if sharedHook().MatchString(heading) {
		return lang.Caching{IsSetUp: true}
	}
	return lang.CachingOf(heading, body, func(place string, _ bool) bool {
		return !lang.HoldsAny(place, "->", "::") && !lang.MatchHolds(outerNames(), body, strings.TrimPrefix(place, "$"))
	})
}

// A coverageIndex is the folder's index.xml.
type coverageIndex struct {
	XMLName xml.Name `xml:"phpunit"`
	Project struct {
		Source string `xml:"source,attr"`
		Tests  []struct {
			Name   string `xml:"name,attr"`
			Status string `xml:"status,attr"`
		} `xml:"tests>test"`
		coverageFolder
	} `xml:"project"`
}

type coverageFolder struct {
	Folders []coverageFolder `xml:"directory"`
	Files   []struct {
		Page string `xml:"href,attr"`
	} `xml:"file"`
}

// pages returns the names of those for all the files in and below the folder.
func (f coverageFolder) pages() (names []string) {
	for _, file := range f.Files {
		names = append(names, file.Page)
	}
	for _, folder := range f.Folders {
		names = append(names, folder.pages()...)
	}
	return names
}

// A coveragePage is the report on one source file.
type coveragePage struct {
	Methods   []coveredFunction `xml:"file>class>method"`
	OfTraits  []coveredFunction `xml:"file>trait>method"`
	Functions []coveredFunction `xml:"file>function"`
	Lines     []struct {
		Number int `xml:"nr,attr"`
		Tests  []struct {
			Name string `xml:"by,attr"`
		} `xml:"covered"`
	} `xml:"file>coverage>line"`
}

type coveredFunction struct {
	End        int `xml:"end,attr"`
	Executable int `xml:"executable,attr"` // how many of its lines are
}

func readCoverage(files fs.FS, name string) (*runlog.Report, error) {
	if info, err := fs.Stat(files, name); err == nil && info.IsDir() {
		name = path.Join(name, "index.xml")
	}
	var index coverageIndex
	if readXML(files, name, &index) != nil || index.Project.Source == "" {
		return nil, nil //nolint:nilerr // it is of another kind
	}
	report := runlog.NewReport()
	for _, test := range index.Project.Tests {
		if test.Status != "PASSED" && test.Status != "success" {
			report.Unfinished[dataSet().ReplaceAllString(test.Name, "")] = true
		}
	}
	for _, pageName := range index.Project.pages() {
		var page coveragePage
		if err := readXML(files, path.Join(path.Dir(name), pageName), &page); err != nil {
			return nil, fmt.Errorf("its page %s: %w", pageName, err)
		}
		page.addTo(report, index.Project.Source+"/"+strings.TrimSuffix(pageName, ".xml"))
	}
	return report, nil
}

func (p *coveragePage) addTo(report *runlog.Report, file string) {
	for _, function := range slices.Concat(p.Methods, p.OfTraits, p.Functions) {
		if function.Executable > 0 && function.End > 0 {
			report.Measure(file, function.End)
		}
	}
	for _, line := range p.Lines {
		report.Measure(file, line.Number)
		for _, test := range line.Tests {
			report.Add(dataSet().ReplaceAllString(test.Name, ""), file, line.Number)
		}
	}
}

func readXML(files fs.FS, name string, value any) error {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	return xml.Unmarshal(data, value)
}
