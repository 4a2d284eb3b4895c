package tuned

// kerngenCPU names this machine's CPU model as kerngen.tune.json does. It is empty if unknown.
var kerngenCPU = kerngenModel()

// kerngenTuning says how a kernel runs on one CPU model.
type kerngenTuning struct {
	start int   // the variant with which a call starts; negative if its first long loop is to choose
	needs []int // the variants of all its size ranges
}

// kerngenTuned returns the variant with which calls start. The usual one serves
// if this CPU is untuned, or if the build or GODEBUG rules out a variant that its tuning needs.
func kerngenTuned(available []bool, usual int, byCPU map[string]kerngenTuning) int {
	tuning, tuned := byCPU[kerngenCPU]
	for _, variant := range tuning.needs {
		tuned = tuned && available[variant]
	}
	if !tuned {
		return usual
	}
	return tuning.start
}

// kerngenTunedThreshold returns this CPU model's threshold for threads, or else the usual one.
// It decides how sums are grouped, so it must not look at the number of cores.
func kerngenTunedThreshold(usual int64, byCPU map[string]int64) int64 {
	if threshold, tuned := byCPU[kerngenCPU]; tuned {
		return threshold
	}
	return usual
}
