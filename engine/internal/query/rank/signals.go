package rank

import "math"

// A Signal is one piece of evidence that a symbol belongs with a changed one, or with a task.
type Signal int

// The signals. Those up to Fitted have their weights fitted.
const (
	Bias Signal = iota // always 1

	Words        // the cosine of their words, weighted by rarity
	WordsAfar    // the same, if it is in another file, where likeness is less often chance
	Dilution     // the same, times the changed symbol's size, as a long one is like many
	RareWords    // how much rare vocabulary they share, whatever their lengths
	RarestWord   // the rarity of the rarest word that they share
	RarestName   // the rarity of the rarest compound identifier that they share
	RarestPhrase // high if they share three words or signs in a row that few likely others do

	SameFile
	Nearby     // in the same file, and the more so the fewer lines apart
	SameFolder // in another file
	Aside      // among examples, docs or scripts, and the changed symbol is not

	Caller        // it calls or uses the changed symbol
	Callee        // the changed symbol calls or uses it
	LinkAfar      // one of those two, from another file
	TwoSteps      // one reaches the other through a third
	SharedCallers // each weighted down by how much else it calls
	SharedData    // fields, values and types, each weighted down by how many others use it
	RarestUse     // high if both use something that few others do
	Override      // one overrides the other, or both the same method

	Size      // the logarithm of its length
	SizeGap   // how far that is from the changed symbol's
	SizeMatch // the product of the two
	Implicit  // a constructor, or anything else that the language calls

	TaskText     // its BM25 score for the task, over the best one
	TaskSameFile // the same, in the changed symbol's file, which matches for that one's sake
	TaskFile     // the best such score in its file
	TaskRarest   // the rarity of the rarest of the task's words that it has
	TaskShared   // likewise, of those that the changed symbol has too
	TaskName     // the share of the task's words that are in its name
	TaskPlace    // the share of them that are in its path
	Mentioned    // the task names it

	// With no change to start from, a task is matched by its title, which is its first line,
	// by its prose, which leaves out blocks of code, and by the whole. Scores are over the best one.
	TitleText // the BM25 score of its text
	ProseText
	WholeText
	TitleFile // the BM25 score of its whole file
	WholeFile
	TitleType // the BM25 score of its type's own text
	WholeType
	TitleName // how much of its name the task has, and how rare that is
	WholeName
	TitleTypeName // likewise of its type's name
	WholeTypeName
	TitlePath // likewise of its file's name
	TitleFolder
	WholePath

	Named        // its name is written as code; the less so, the more symbols have it
	NamedInTitle // its name is a word of the title; likewise
	TypeNamed
	TypeInTitle
	FileNamed  // by path, or as a module
	Frame      // it is in a stack trace
	InnerFrame // and the more so, the nearer to where that failed
	Quoted     // the task has runs of its words or signs that few likely others do

	CalledByMatch // one of the best matches uses it
	CallsMatch
	CalledByNamed // something that the task names uses it
	UsesNamed
	Tested     // the tests that match best use it
	FileTested // or its file
	Users      // the logarithm of their number
	Uses
	FileSize

	Fitted // the number of fitted signals
)

// The commits that the weights are fitted to say nothing of these, so theirs are set by judgement.
const (
	NotFunction = Fitted + iota
	Test        // it is test code, and the changed symbol is not
	Generated   // or vendored, or a fixture

	// These count only for a question, which wants the code that runs things, and not the code that breaks most.
	Entry // the language or a library calls it; the more so, the more it goes on to call
	Bulk  // Size again, to take back what that adds

	count
)

var names = [count]string{
	"bias", "words", "words_afar", "dilution", "rare_words", "rarest_word", "rarest_name", "rarest_phrase",
	"same_file", "nearby", "same_folder", "aside",
	"caller", "callee", "link_afar", "two_steps", "shared_callers", "shared_data", "rarest_use", "override",
	"size", "size_gap", "size_match", "implicit",
	"task_text", "task_same_file", "task_file", "task_rarest", "task_shared", "task_name", "task_place", "mentioned",
	"title_text", "prose_text", "whole_text", "title_file", "whole_file", "title_type", "whole_type",
	"title_name", "whole_name", "title_type_name", "whole_type_name", "title_path", "title_folder", "whole_path",
	"named", "named_in_title", "type_named", "type_in_title", "file_named", "frame", "inner_frame", "quoted",
	"called_by_match", "calls_match",
	"called_by_named", "uses_named", "tested", "file_tested", "users", "uses", "file_size",
	"not_function", "test", "generated", "entry", "bulk",
}

func (s Signal) String() string { return names[s] }

// Signals holds a value, or a weight, for each signal.
type Signals [count]float32

// The weights for each of the two questions: what goes with a symbol, and what a task is about.
var (
	symbolWeights = withJudged(fitted, -1.5, -3, -3)
	taskWeights   = withJudged(fittedToTasks, -1.5, -5, -8)
)

func withJudged(weights Signals, notFunction, test, generated float32) Signals {
	weights[NotFunction] = notFunction
	weights[Test] = test
	weights[Generated] = generated
	weights[Entry] = 0.5
	weights[Bulk] = -weights[Size] / 2
	return weights
}

// Strength blends the signals by some weights. A candidate's part of all the strength
// is its chance of being any one of the other functions that a change touches. Whatever
// is no candidate has a strength of 1 in all.
func (s *Signals) Strength(weights *Signals) float64 {
	var sum float32
	for i, value := range s {
		sum += float32(value * weights[i]) // rounded, so that no machine fuses the two steps
	}
	return math.Exp(float64(sum))
}

// Score returns the chance that a change touches a candidate with a part of all the strength.
func Score(part float64) float64 {
	const touched = 2.5 // how many other functions a change touches, on average
	return -math.Expm1(-touched * part)
}

// IsFitted reports whether the signals are those of the kind of symbol that the weights were fitted to.
func (s *Signals) IsFitted() bool { return s[NotFunction]+s[Test]+s[Generated] == 0 }

// Shares returns what each signal adds to the logarithm of a candidate's strength.
func (c *Candidate) Shares() Signals {
	shares, weights := c.Signals, &symbolWeights
	if c.Seed == c.ID {
		weights = &taskWeights
	}
	for i := range shares {
		shares[i] *= weights[i]
	}
	return shares
}
