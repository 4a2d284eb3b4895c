package applications

import "math/bits"

// Columns, records and time series.

// Finance: the deepest fall from a running high.
//
//kerngen:kernel
func drawdown(cents []int32) (worst int32) {
	var high int32
	for _, price := range cents {
		if price > high {
			high = price
		}
		worst = max(worst, high-price)
	}
	return worst
}

// Databases: hash keys into buckets.
//
//kerngen:kernel
func bucket(dst, keys []uint32, buckets uint32) {
	for i, k := range keys {
		k ^= k >> 16
		k *= 0x45d9f3b
		dst[i] = bits.RotateLeft32(k, 13) % buckets
	}
}

// Calendars: the hour of each Unix time.
//
//kerngen:kernel
func hourOfDay(hours []uint8, seconds []int32, zone int32) {
	for i, s := range seconds {
		h := (s + zone) / 3600 % 24
		if h < 0 {
			h += 24
		}
		hours[i] = uint8(h)
	}
}

// Search: keep the postings in a range, in place.
//
//kerngen:kernel
func keepBetween(ids []int32, lo, hi int32) []int32 {
	n := 0
	for _, id := range ids {
		if id < lo || id >= hi {
			continue
		}
		ids[n] = id
		n++
	}
	return ids[:n]
}

// Scheduling: the least loaded worker.
//
//kerngen:kernel types=int32,float64
func leastLoaded[T int32 | float64](load []T) int {
	best := 0
	for i, v := range load {
		if v < load[best] {
			best = i
		}
	}
	return best
}

func band(edges []float32, v float32) int32 {
	for i, edge := range edges {
		if v < edge {
			return int32(i)
		}
	}
	return -1
}

// Monitoring: the band that each reading falls in.
//
//kerngen:kernel
func classify(bands []int32, readings, edges []float32) {
	for i, v := range readings {
		bands[i] = band(edges, v)
	}
}

// Finance: how far each value lies under the highest so far.
//
//kerngen:kernel
func underwater(dst, equity []float64, peak float64) float64 {
	for i, v := range equity {
		if v > peak {
			peak = v
		}
		dst[i] = peak - v
	}
	return peak
}

// Columns: a default for each row whose bit is clear.
//
//kerngen:kernel
func fillNulls(dst, values []int32, valid []byte, fallback int32) {
	for i, v := range values {
		if valid[i/8]&(1<<(i%8)) == 0 {
			v = fallback
		}
		dst[i] = v
	}
}

// Scheduling: the eligible job nearest to a size, or -1.
//
//kerngen:kernel
func bestFit(sizes []int32, eligible []bool, want int32) int {
	best := -1
	for i, size := range sizes {
		if eligible[i] && (best < 0 || size^want < sizes[best]^want) {
			best = i
		}
	}
	return best
}

type extent struct{ lo, hi float32 }

// Surveys: widen an extent in memory by the valid readings, starting afresh if told to.
//
//kerngen:kernel
func widen(e *extent, readings []float32, missing float32, first bool) bool {
	for _, v := range readings {
		if v == missing {
			continue
		}
		if first || v < e.lo {
			e.lo = v
		}
		if first || v > e.hi {
			e.hi = v
		}
		first = false
	}
	return first
}
