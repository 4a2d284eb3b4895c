package x86

import "testing"

// Otherwise a plan would depend on which kernel was compiled first.
func TestInstructionsAreSharedOnlyAtOneCost(t *testing.T) {
	const text = "VPOR $1, $0, $d"
	first := plain(blend, text)
	if plain(blend, text) != first || plain(load, text).Cost != load {
		t.Error("want one instruction for each text and cost")
	}
}
