package main

import (
	"cmp"
	"math"
	"slices"

	"ripple/engine/internal/query/rank"
	"ripple/engine/internal/query/selection"
)

const n = int(rank.Fitted)

// fit returns the weights under which the commits are likeliest, by Newton's method. Each
// function that a commit changed is taken as one draw among the candidates, by their
// strengths. Each commit counts the same, however many it changed, as it does for recall.
func fit(questions []question, weights rank.Signals) rank.Signals {
	const maxSteps = 40
	ridge := 0.3 // keeps a rare signal's weight modest
	if *tasks {
		ridge = 1.5 // as there are fewer questions, and their signals are more alike
	}
	for range maxSteps {
		var system [n][n + 1]float64 // the Hessian, beside the gradient
		for i := range n {
			system[i][i] = ridge
			system[i][n] = -ridge * float64(weights[i])
		}
		for i := range questions {
			accumulate(&system, &questions[i], &weights)
		}
		step := solve(system)
		largest := 0.0
		for _, change := range step {
			largest = max(largest, math.Abs(change))
		}
		for i, change := range step {
			weights[i] += float32(change / max(largest, 1))
		}
		if largest < 0.01 {
			break
		}
	}
	return weights
}

// parts returns each candidate's part of all the strength.
func (q *question) parts(weights *rank.Signals) []float64 {
	parts := make([]float64, len(q.candidates))
	total := 1.0
	for i := range parts {
		parts[i] = q.candidates[i].signals.Strength(weights)
		total += parts[i]
	}
	for i := range parts {
		parts[i] /= total
	}
	return parts
}

// accumulate adds a question's gradient, which is how far the wanted candidates' signals
// are from their expected value, and its Hessian, which is their covariance.
func accumulate(system *[n][n + 1]float64, q *question, weights *rank.Signals) {
	const negligible = 1e-5 // a part that moves the gradient, and hardly the length of the step
	var mean [n]float64
	for k, part := range q.parts(weights) {
		c := &q.candidates[k]
		for i, x := range c.signals[:n] {
			if x == 0 {
				continue
			}
			mean[i] += part * float64(x)
			if c.wanted {
				system[i][n] += q.weight / float64(q.wanted) * float64(x)
			}
			if part < negligible {
				continue
			}
			scale := q.weight * part * float64(x)
			for j, y := range c.signals[:n] {
				system[i][j] += scale * float64(y)
			}
		}
	}
	for i := range n {
		system[i][n] -= q.weight * mean[i]
		for j := range n {
			system[i][j] -= q.weight * mean[i] * mean[j]
		}
	}
}

// solve eliminates without pivoting, which is safe as the matrix is positive definite.
func solve(system [n][n + 1]float64) (x [n]float64) {
	for i := range n {
		for row := range n {
			if factor := system[row][i] / system[i][i]; row != i {
				for j := range n + 1 {
					system[row][j] -= factor * system[i][j]
				}
			}
		}
	}
	for i := range n {
		x[i] = system[i][n] / system[i][i]
	}
	return x
}

// judge returns the recall at three budgets, without the task and then with it. It
// packs as the selection does, but by estimated sizes.
func judge(questions []question, weights rank.Signals) (recalls [6]float64) {
	const overhead = 0.12 // the header, the types, and the callers and tests that are named
	var totals [6]float64
	for _, q := range questions {
		type choice struct {
			*candidate
			worth float64
		}
		choices := make([]choice, len(q.candidates))
		for i, part := range q.parts(&weights) {
			c := &q.candidates[i]
			choices[i] = choice{c, selection.Worth(rank.Score(part), c.cost)}
		}
		slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
		for i, budget := range []float64{2000, 4000, 8000} {
			if q.task {
				i += 3
			}
			totals[i] += q.weight
			left := int(budget*(1-overhead)) - q.seedCost
			for _, c := range choices {
				if c.cost > left {
					continue
				}
				left -= c.cost
				if c.wanted {
					recalls[i] += q.weight / float64(q.wanted)
				}
			}
		}
	}
	for i := range recalls {
		recalls[i] /= max(totals[i], 1)
	}
	return recalls
}
