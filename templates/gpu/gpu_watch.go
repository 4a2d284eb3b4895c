//go:build kerngen_gpu

package gpu

// kerngenTester is the part of testing.TB that kerngenWatchGPU needs.
type kerngenTester interface {
	Skip(args ...any)
	Fatal(args ...any)
	Logf(format string, args ...any)
}

// kerngenWatchGPU keeps a generated test from passing because the CPU stood in
// for a device that failed or was never used. The test defers the result.
func kerngenWatchGPU(t kerngenTester, mustLaunch bool) func() {
	before := GPUStatus()
	if before.Backend == "" && kerngenGPU.demanded {
		t.Fatal(before.Err)
	} else if before.Backend == "" {
		t.Skip(before.Err)
	}
	return func() {
		after := GPUStatus()
		t.Logf("%d launches on %s", after.Launches-before.Launches, after.Device)
		if after.Err != before.Err {
			t.Fatal(after.Err)
		} else if mustLaunch && after.Launches == before.Launches {
			t.Fatal("no input reached the device; last: ", after.LastFallback)
		}
	}
}
