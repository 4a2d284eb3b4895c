package tuned

// kerngenCPU names this machine's CPU model as kerngen.tune.json does. It is empty if unknown.
var kerngenCPU = kerngenModel()

// kerngenRange gives the variant for loops from one length up to the next range's.
type kerngenRange struct {
	from    int64
	variant int
}

// kerngenRanges lists ranges by rising length, the first from zero.
type kerngenRanges []kerngenRange

// kerngenTuned returns this CPU's ranges. The usual variant serves a CPU that
// has none, and stands in for any variant that cannot run.
func kerngenTuned(available []bool, usual int, byCPU map[string]kerngenRanges) kerngenRanges {
	ranges := byCPU[kerngenCPU]
	if ranges == nil {
		return kerngenRanges{{0, usual}}
	}
	for i, r := range ranges {
		if !available[r.variant] {
			ranges[i].variant = usual
		}
	}
	return ranges
}

// kerngenStart returns the variant with which a call starts: the only one in
// the ranges, or else -1, for the first long loop to pick.
func kerngenStart(instances ...kerngenRanges) int {
	for _, ranges := range instances {
		if len(ranges) > 1 || ranges[0] != instances[0][0] {
			return -1
		}
	}
	return instances[0][0].variant
}

// pick looks at short lengths first, since only short calls notice the search.
func (ranges kerngenRanges) pick(n int64) (variant int) {
	for _, r := range ranges {
		if n < r.from {
			break
		}
		variant = r.variant
	}
	return variant
}
