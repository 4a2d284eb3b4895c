package report

import (
	"fmt"
	"math"

	"github.com/kerngen/kerngen/internal/tuning/timing"
)

// machine holds the limits of one core. Rates are per nanosecond, which is to say in G/s.
type machine struct {
	cpu    string
	peak   float64 // float64 flops
	levels []level // the last is main memory
}

type level struct {
	name      string
	bytes     int
	bandwidth float64
}

// measureMachine takes the best rates of any variant of the reference kernels.
func measureMachine(limits []timing.Profile) (m machine) {
	m.cpu = limits[0].CPU
	for _, c := range limits[0].Caches {
		m.levels = append(m.levels, level{name: fmt.Sprint("L", c.Level), bytes: c.Bytes})
	}
	m.levels = append(m.levels, level{name: "memory", bytes: math.MaxInt})
	for _, p := range limits {
		for _, point := range p.Points {
			nanos := fastest(point, timing.Aligned, anyVariant).Nanos
			m.peak = max(m.peak, point.Work.Flops/nanos)
			isLast := point.N == p.Points[len(p.Points)-1].N
			if i := m.levelOf(point.Footprint); m.settled(point.Footprint) && (len(m.levels) > 1 || isLast) {
				m.levels[i].bandwidth = max(m.levels[i].bandwidth, traffic(point)/nanos)
			}
		}
	}
	return m
}

func (m machine) levelOf(footprint int) (i int) {
	for footprint > m.levels[i].bytes {
		i++
	}
	return i
}

// settled reports whether data is well beyond the level before its own, which would otherwise serve part of it.
func (m machine) settled(footprint int) bool { return m.levelOf(footprint) == m.levelOf(footprint/2+1) }

// traffic is the bytes that a call must move. Loads and stores far beyond the
// size of the arguments touch data again, which registers or L1 can hold.
func traffic(p timing.Point) float64 {
	if footprint := float64(p.Footprint); p.Work.Bytes > 2*footprint {
		return footprint
	}
	return p.Work.Bytes
}

func (m machine) table() table {
	t := table{Title: "Limits of one core of " + m.cpu, Head: []string{"Limit", "Size", "Rate"},
		Note: "Measured with kerngen's own multiply-add, sum and add loops. " +
			"The float32 peak is taken as twice that of float64."}
	t.add("float64 arithmetic", "", number(m.peak)+" GFLOP/s")
	for i, l := range m.levels {
		size, rate := "", unmeasured
		if i < len(m.levels)-1 {
			size = byteSize(float64(l.bytes))
		}
		if l.bandwidth > 0 {
			rate = number(l.bandwidth) + " GB/s"
		}
		t.add(l.name, size, rate)
	}
	return t
}
