package rank

import "math"

// A Signal is one piece of evidence that a symbol belongs with a changed one.
type Signal int

// The signals. Those up to Fitted have their weights fitted.
const (
	Bias Signal = iota // always 1

	Words       // the cosine of their words, weighted by rarity
	WordRank    // high for the few with the most similar words
	Identifiers // the cosine of their compound identifiers
	RareWords   // how much rare vocabulary they share, whatever their lengths
	RarestName  // the rarity of the rarest compound identifier that they share
	Name        // the cosine of the words of their names
	SameName    // as with the sync and async forms of one method

	SameFile
	SmallFile // in the same file, and the more so the shorter that is
	Nearby    // in the same file, and the more so the fewer lines apart
	Adjacent  // no other symbol lies between them
	SameType
	SameFolder // in another file

	Caller        // it calls or uses the changed symbol
	Callee        // the changed symbol calls or uses it
	Exclusive     // one of those two, and the more so the fewer others there are
	TwoSteps      // one reaches the other through a third
	SharedCallers // each weighted down by how much else it calls
	SharedCallees // each weighted down by how many others call it
	SharedData    // likewise for fields, values and types
	SharedWrites  // one writes a field or variable that the other uses
	Override      // one overrides the other, or both the same method

	Size         // the logarithm of its length
	Branching    // the logarithm of the number of things that it uses
	FileLikeness // how like the changed symbol the most alike function of its file is
	Popular      // the logarithm of the number of its users
	Constructor  // of any type

	TaskText  // its BM25 score for the task, over the best one
	TaskName  // the share of the task's words that are in its name
	TaskPlace // the share of them that are in its path
	Mentioned // the task names it

	Fitted // the number of fitted signals
)

// The commits that the weights are fitted to say nothing of these, so theirs are set by judgement.
const (
	NotFunction = Fitted + iota
	Test        // it is test code, and the changed symbol is not
	Generated

	count
)

var names = [count]string{
	"bias", "words", "word_rank", "identifiers", "rare_words", "rarest_name", "name", "same_name",
	"same_file", "small_file", "nearby", "adjacent", "same_type", "same_folder",
	"caller", "callee", "exclusive", "two_steps", "shared_callers", "shared_callees", "shared_data", "shared_writes", "override",
	"size", "branching", "file_likeness", "popular", "constructor", "task_text", "task_name", "task_place", "mentioned",
	"not_function", "test", "generated",
}

func (s Signal) String() string { return names[s] }

// Signals holds a value, or a weight, for each signal.
type Signals [count]float32

var weights = func() Signals {
	all := fitted
	all[NotFunction], all[Test], all[Generated] = -1.5, -3, -3
	return all
}()

// Probability blends the signals by some weights.
func (s *Signals) Probability(weights *Signals) float64 {
	sum := 0.0
	for i, value := range s {
		sum += float64(value * weights[i])
	}
	return 1 / (1 + math.Exp(-sum))
}

// Shares returns what each signal adds to the log-odds of a candidate's score.
func (s *Signals) Shares() Signals {
	shares := *s
	for i := range shares {
		shares[i] *= weights[i]
	}
	return shares
}
