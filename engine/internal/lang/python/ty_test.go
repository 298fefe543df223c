package python

import "testing"

func TestOnlyATyThatInfersResultsIsToldTo(t *testing.T) {
	for version, want := range map[string]bool{
		"": false, "0.0.1-alpha.35": false, "0.0.28": false, "0.0.88 (1a2b3c4 2026-10-09)": false,
		"0.0.89 (82b0fd4 2026-10-16)": true, "0.0.100": true, "0.1.0": true,
	} {
		if settings := tyInference(version); (settings != nil) != want {
			t.Errorf("version %q gets %v", version, settings)
		}
	}
}
