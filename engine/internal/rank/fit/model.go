package main

import (
	"cmp"
	"math"
	"slices"

	"ripple/engine/internal/rank"
	"ripple/engine/internal/selection"
)

const n = int(rank.Fitted)

// fit returns the weights of a logistic regression, by Newton's method. Each commit
// counts the same, however many functions it changed, as it does for recall.
func fit(questions []question) (weights rank.Signals) {
	const (
		ridge    = 1.0 // keeps a rare signal's weight modest
		maxSteps = 25
	)
	weights[rank.Bias] = -5
	for range maxSteps {
		var system [n][n + 1]float64 // the Hessian, beside the gradient
		for i := range n {
			system[i][i], system[i][n] = ridge, -ridge*float64(weights[i])
		}
		for _, q := range questions {
			for i := range q.candidates {
				accumulate(&system, &q.candidates[i], q.weight*3/math.Sqrt(float64(q.wanted)), &weights)
			}
		}
		step, largest := solve(system), 0.0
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

func accumulate(system *[n][n + 1]float64, c *candidate, weight float64, weights *rank.Signals) {
	p := c.signals.Probability(weights)
	residual := -p
	if c.wanted {
		residual++
	}
	for i, x := range c.signals[:n] {
		if x == 0 {
			continue
		}
		system[i][n] += weight * residual * float64(x)
		curvature := weight * p * (1 - p) * float64(x)
		for j, y := range c.signals[:n] {
			system[i][j] += curvature * float64(y)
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
	total := 0.0
	for _, q := range questions {
		type choice struct {
			*candidate
			worth float64
		}
		choices := make([]choice, len(q.candidates))
		for i := range choices {
			c := &q.candidates[i]
			choices[i] = choice{c, selection.Worth(c.signals.Probability(&weights), c.cost)}
		}
		slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
		for i, budget := range []float64{2000, 4000, 8000} {
			if q.task {
				i += 3
			}
			left := int(budget*(1-overhead)) - q.seedCost
			for _, c := range choices {
				if c.cost > left {
					continue
				}
				if left -= c.cost; c.wanted {
					recalls[i] += q.weight / float64(q.wanted)
				}
			}
		}
		total += q.weight / 2
	}
	for i := range recalls {
		recalls[i] /= total
	}
	return recalls
}
