package verify

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// interval returns the middle 95% of the means of resampled values.
func interval(values []float64) (low, high float64) {
	const resamples = 2000
	random := rand.New(rand.NewPCG(1, 1))
	means := make([]float64, resamples)
	sample := make([]float64, len(values))
	for i := range means {
		for j := range sample {
			sample[j] = values[random.IntN(len(values))]
		}
		means[i] = mean(sample)
	}
	slices.Sort(means)
	return means[resamples/40], means[resamples-1-resamples/40]
}

func estimate(values []float64) string {
	low, high := interval(values)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", mean(values), low, high)
}
