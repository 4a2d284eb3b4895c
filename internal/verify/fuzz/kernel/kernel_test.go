package kernel

import (
	"flag"
	"strings"
	"testing"
)

var count = flag.Int("kernels", 1500, "how many kernels to type-check")

func TestKernelsTypeCheck(t *testing.T) {
	for number := range *count {
		source, _ := New(1, number).Source("k")
		if err := typeCheck(source); err != nil {
			t.Fatalf("kernel %d: %v\n%s", number, err, source)
		}
	}
}

func TestSeedDecidesKernel(t *testing.T) {
	first, _ := New(7, 3).Source("k")
	again, _ := New(7, 3).Source("k")
	other, _ := New(8, 3).Source("k")
	if first != again || first == other {
		t.Errorf("seed 7 gave\n%s\nthen\n%s\nand seed 8 gave\n%s", first, again, other)
	}
}

func TestShrinkingKeepsExactWhereResultsNeedIt(t *testing.T) {
	checked := 0
	for number := 0; checked < 5; number++ {
		k := New(1, number)
		if !k.needsExact {
			continue
		}
		checked++
		for _, smaller := range k.Smaller() {
			if source, _ := smaller.Source("k"); !strings.Contains(source, " exact\n") {
				t.Fatalf("kernel %d lost the option:\n%s", number, source)
			}
		}
	}
}
