package neon

import (
	"testing"

	"golang.org/x/sys/cpu"
)

func init() {
	kerngenInputs("Far", func(n int) (dst, src []uint8) {
		src = make([]uint8, n+70301)
		for i := range src {
			src[i] = uint8(i * i >> 3)
		}
		return make([]uint8, n+300), src
	})
}

// The generated tests skip variants that cannot run, so make sure that these can.
func TestDispatcherPicksNEON(t *testing.T) {
	want := "neon"
	if got := LumaVariants().For(1000).Name; got != want {
		t.Errorf("Luma uses %s, not %s", got, want)
	}
	if cpu.ARM64.HasASIMDDP {
		want = "neondot"
	}
	if got := DotBytesVariants().For(1000).Name; got != want {
		t.Errorf("DotBytes uses %s, not %s", got, want)
	}
}
