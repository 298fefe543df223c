package impact

// This file lists the reasons for which a test may reach a symbol, where no resolved use says that it does.

// A guess is why a link may hold, if no resolved use says that it does.
type guess uint8

const (
	resolved guess = iota
	byUntypedName
	byUnresolvedName
	byQuotedName
	byNamespace
	byForeignInterface
	byImplicitCall
	byLoading
	byURL
	byKey
	byHub
	byRouter
	byMock
	byExample
	byUnjoinedRequest
	byPath
	byComputedName
	byTemplate
	byType
	byLaunch
	byOpenEnd
	byGap
	byPast
	byAlarm
	byOtherLanguage
)

var guesses = [...]struct {
	chance float32
	text   string
}{
	resolved:           {1, ""},
	byUntypedName:      {0.6, "by its name, on a value of unknown type"},
	byUnresolvedName:   {0.6, "by its name, in code that was not resolved"},
	byQuotedName:       {0.3, "by its name, in a string"},
	byNamespace:        {0.1, "through its module, which is used as a value"},
	byForeignInterface: {0.2, "through an interface from outside the project"},
	byImplicitCall:     {0.3, "implicitly, on a value of this type"},
	byLoading:          {0.1, "when the file is loaded"},
	byURL:              {0.4, "by a URL that is not fully known"},
	byKey:              {0.6, "by its name"},
	byHub:              {0.1, "through a place that holds many functions"},
	byRouter:           {0.1, "by a request that was not recognised"},
	byMock:             {0.8, "as a mock, in the place of this"},
	byExample:          {0.9, "by its name, in an example"},
	byUnjoinedRequest:  {0.05, "by a request that could not be joined to a route"},
	byPath:             {0.3, "by a path or a pattern that may name its file"},
	byComputedName:     {0.3, "by a name that is put together"},
	byTemplate:         {0.3, "by its name, in a template"},
	byType:             {0.3, "through the type that has it"},
	byLaunch:           {0.02, "in a program or a framework that the test may start"},
	byOpenEnd:          {0.01, "through a framework, once its file is loaded"},
	byGap:              {0.01, "through code that was not analysed"},
	byPast:             {0.05, "as the code was before the change"},
	byAlarm:            {0.5, "at a place that is broken or suspect"},
	byOtherLanguage:    {0.01, "through a binding to another language"},
}
