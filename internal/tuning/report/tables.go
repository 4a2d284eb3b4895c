package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/benchmark/parse"

	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/tuning/timing"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

func (k kernel) overview() []string {
	p := k.top()
	_, unit := k.units()
	best := k.best(p)
	return []string{k.Kernel, number(k.rate(p, best)) + " " + unit, best, byteSize(float64(p.Footprint)),
		speedUp(p.Nanos(tunefile.Plain, timing.Aligned), p.Nanos(best, timing.Aligned)), k.bound(p)}
}

func (k kernel) tables() []table {
	return append([]table{k.ranges(), k.fits(), k.optimisations()}, k.entryTables()...)
}

// ranges has a row for each run of sizes with the same best variant and bound.
func (k kernel) ranges() table {
	_, unit := k.units()
	t := table{Title: "Best variant by size",
		Head: []string{"From n", "Bytes", "Variant", unit, "Over plain", "Over default", "Bound by"},
		Note: "A variant replaces the default, " + k.Usual + ", " +
			"only if it gains more than the noise over aligned and misaligned buffers together. " +
			"Speeds are on aligned buffers, in the middle of each range."}
	for rest := k.Points; len(rest) > 0; {
		first, best := rest[0], k.best(rest[0])
		differs := func(p timing.Point) bool { return k.best(p) != best || k.bound(p) != k.bound(first) }
		end := slices.IndexFunc(rest, differs)
		if end < 0 {
			end = len(rest)
		}
		p := rest[(end-1)/2]
		nanos := p.Nanos(best, timing.Aligned)
		t.add(fmt.Sprint(first.N), byteSize(float64(first.Footprint)), best, number(k.rate(p, best)),
			speedUp(p.Nanos(tunefile.Plain, timing.Aligned), nanos),
			speedUp(p.Nanos(k.Usual, timing.Aligned), nanos), k.bound(first))
		rest = rest[end:]
	}
	return t
}

func (k kernel) fits() table {
	work, rate := k.units()
	t := table{Title: "Cost of a call",
		Head: []string{"Variant", "Pmax, " + rate, "I, " + work, "I, ns", "Beats plain from n"},
		Note: "The fit of P = Pmax·F/(I+F) within the first cache, " +
			"where F is the " + work + " of a call and I is the call's own cost. " +
			"Every variant leaves the shortest loops to plain Go."}
	for _, variant := range k.defaults() {
		row := []string{variant, unmeasured, unmeasured, unmeasured, "never"}
		if pmax, overhead, ok := k.fit(variant); ok {
			copy(row[1:], []string{number(pmax), number(overhead), number(overhead / pmax)})
		}
		if p, ok := k.overtakes(variant); ok {
			row[4] = fmt.Sprint(p.N)
		} else if variant == tunefile.Plain {
			row[4] = ""
		}
		t.add(row...)
	}
	return t
}

// optimisations compares groups of variants at a short size, and at one that fills half the first cache.
func (k kernel) optimisations() table {
	short := k.Points[max(slices.IndexFunc(k.Points, func(p timing.Point) bool { return p.N >= 32 }), 0)]
	long := short
	for _, p := range k.Points {
		if p.Footprint <= min(k.machine.levels[0].bytes, 64<<10)*5/8 && p.N > long.N {
			long = p
		}
	}
	t := table{Title: "What each optimisation gives",
		Head: []string{"Optimisation", "Variant", fmt.Sprint("n=", short.N), fmt.Sprint("n=", long.N), "Misaligned"},
		Note: "Speed over the plain function when that is not inlined. " +
			"The last column is at the larger size, with buffers one element off a cache line."}
	add := func(what, variant string, where, skewed timing.Placement) {
		gain := func(p timing.Point, plain, where timing.Placement) string {
			return speedUp(p.Nanos(tunefile.Plain, plain), p.Nanos(variant, where))
		}
		if long.Nanos(variant, where) > 0 {
			t.add(what, variant, gain(short, timing.Aligned, where),
				gain(long, timing.Aligned, where), gain(long, timing.Misaligned, skewed))
		}
	}
	add("inlining", timing.Inlined, timing.Aligned, timing.Misaligned)
	usual, _ := plan.Parse(k.Usual) // the zero plan, if it is the plain loop, matches no group
	vectors := func(p plan.Plan, align plan.Align) bool { return p.ISA == usual.ISA && p.Align == align }
	for _, group := range []struct {
		what  string
		where timing.Placement // at which the group's best is picked
		match func(plan.Plan) bool
	}{
		{"chains", timing.Aligned, func(p plan.Plan) bool { return p.ISA == plan.Go && p.Chains > 1 }},
		{"vectors", timing.Aligned, func(p plan.Plan) bool {
			return vectors(p, plan.Unaligned) && p.Chains == 1 && p.Rows <= 1
		}},
		{"vectors, alignment", timing.Misaligned, func(p plan.Plan) bool {
			return vectors(p, plan.Peel) && p.Chains == 1
		}},
		{"vectors, chains", timing.Aligned, func(p plan.Plan) bool {
			return vectors(p, plan.Unaligned) && p.Chains != 1
		}},
		{"vectors, chains, alignment", timing.Misaligned, func(p plan.Plan) bool {
			return vectors(p, plan.Peel) && p.Chains != 1
		}},
	} {
		add(group.what, fastest(long, group.where, group.match).Variant, timing.Aligned, timing.Misaligned)
	}
	for _, variant := range k.defaults() {
		if long.Nanos(variant, timing.OnHeap) > 0 {
			add("cgo, C memory", variant, timing.Aligned, timing.Misaligned)
			add("cgo, Go memory", variant, timing.OnHeap, "")
			add("cgo, copied both ways", variant, timing.Copied, "")
		}
	}
	return t
}

// callTables lays out benchmarks named Kind/key=row/key=column.
func callTables(output string) ([]table, error) {
	if output == "" {
		return nil, nil
	}
	results, err := parse.ParseSet(strings.NewReader(output))
	grid := func(t table, format string, rows ...string) table {
		for _, row := range rows {
			cells := []string{strings.ReplaceAll(row, "-", " ")}
			for _, column := range t.Head[1:] {
				cell := ""
				for _, b := range results[fmt.Sprintf(format, row, strings.Fields(column)[0])] {
					cell = number(b.NsPerOp)
				}
				cells = append(cells, cmp.Or(cell, unmeasured))
			}
			t.add(cells...)
		}
		return t
	}
	return []table{
		grid(table{Title: "An empty call, in ns", Head: []string{"To", "0 arguments", "1", "3", "5"},
			Note: "Each time includes one turn of the calling loop."},
			"BenchmarkEmpty/to=%s/args=%s", "inlined-Go", "Go", "assembly", "C", "Go-from-C"),
		grid(table{Title: "A sum of 1,024 int32 in Go's memory, in ns",
			Head: []string{"In", "direct", "pinned", "copied"},
			Note: "Pinned passes the address inside a struct, under a runtime.Pinner. " +
				"Copied moves the array to C's memory first."},
			"BenchmarkSum/in=%s/memory=%s", "Go", "C"),
	}, err
}
