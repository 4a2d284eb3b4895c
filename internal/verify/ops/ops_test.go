package ops

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"flag"
	"fmt"
	"go/token"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/lower"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
)

var (
	arch     = flag.String("arch", runtime.GOARCH, "run the code for this `architecture`")
	emulator = flag.String("emulator", "", "run it with this `command`, and demand that every case runs")
	patch    = flag.String("patch", "", "a `command` that rewrites a file of assembly for the emulator")
	excused  = flag.String("excuse", "", "a `regexp` for the instructions that the emulator is known to get wrong")
)

// levels lists the instruction sets of each architecture. In a pair, the second extends the first.
var levels = map[string][][]plan.ISA{
	"amd64": {{plan.AVX2}, {plan.AVX512, plan.AVX512Ext}},
	"arm64": {{plan.NEON, plan.NEONDot}},
}

func casesFor(t *machine.Target) []*testCase {
	all := &catalogue{vectorBytes: t.VectorBytes, maskedSize: t.MaskedSize}
	for _, add := range []func(){all.operations, all.shifts, all.conversions, all.conditions, all.patterns,
		all.permutations, all.masks, all.reductions, all.accumulations,
		all.contiguous, all.addresses, all.masked, all.groups, all.columns, all.indexed, all.loops} {
		add()
	}
	slices.SortStableFunc(all.cases, func(a, b *testCase) int { return cmp.Compare(a.name, b.name) })
	return all.cases
}

// routine is a case as compiled for one target.
type routine struct {
	*testCase
	isa      plan.ISA
	lowered  *ir.Func
	function *machine.Function
	err      error // why it has no function
}

func (r *routine) String() string { return fmt.Sprint(r.isa, ": ", r.name) }

var signature = form.Signature{
	Names:  []string{"a", "b", "c", "d", "out"},
	Params: slices.Repeat([]ir.Kind{ir.Ptr}, Operands+1),
}

func compile(c *testCase, isa plan.ISA) (r *routine) {
	r, t := &routine{testCase: c, isa: isa}, target.Machines[isa]
	defer func() {
		if fault := recover(); fault != nil {
			r.err = fmt.Errorf("the compiler panics: %v", fault)
		}
	}()
	if r.lowered = c.f; !c.f.Lowered {
		r.lowered = lower.Lower(c.f, &t.Capabilities)
	}
	// Instructions inherit positions, which thus tell from which lowered value each was selected.
	for v := range r.lowered.Body.All() {
		v.Pos = token.Pos(v.ID + 1)
	}
	r.function = &machine.Function{Code: machine.Compile(r.lowered, t), Signature: signature, Target: t,
		Source: func(token.Pos) string { return "" }}
	return r
}

// instructions returns the text of a routine, without its moves.
func (r *routine) instructions() (texts []string) {
	for _, op := range r.function.Ops {
		if op.Kind == machine.Instruction {
			texts = append(texts, op.Text)
		}
	}
	return texts
}

func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
}

// compiled holds the routines of each architecture. An extension has only those that differ from its base's.
var compiled = map[string]func() []*routine{}

func init() {
	for arch := range levels {
		compiled[arch] = sync.OnceValue(func() []*routine { return compileAll(arch) })
	}
}

func compileAll(arch string) (all []*routine) {
	for _, isas := range levels[arch] {
		cases := casesFor(target.Machines[isas[0]])
		each := make([][]*routine, len(cases))
		inParallel(len(cases), func(i int) {
			for _, isa := range isas {
				each[i] = append(each[i], compile(cases[i], isa))
			}
			each[i] = slices.CompactFunc(each[i], func(a, b *routine) bool {
				return a.err == nil && b.err == nil && slices.Equal(a.instructions(), b.instructions())
			})
		})
		all = append(all, slices.Concat(each...)...)
	}
	return all
}

var routineName = regexp.MustCompile(`routine(\d+)`)

// blame returns the routine that a message names first.
func blame(routines []*routine, message string) string {
	if match := routineName.FindStringSubmatch(message); match != nil {
		n, _ := strconv.Atoi(match[1])
		return routines[n].String()
	}
	return "no routine"
}

func TestEveryOperationRunsAsInterpreted(t *testing.T) {
	if compiled[*arch] == nil {
		t.Skip("no assembly is made for", *arch)
	}
	routines := slices.DeleteFunc(slices.Clone(compiled[*arch]()), func(r *routine) bool {
		if r.err != nil {
			t.Errorf("%s: %v", r, r.err)
		}
		return r.err != nil
	})
	wants := make([]uint32, len(routines))
	inParallel(len(routines), func(i int) {
		out, err := routines[i].interpret(routines[i].f)
		if err != nil {
			t.Errorf("%s: the case has no meaning: %v", routines[i], err)
		}
		wants[i] = routines[i].Checksum(out)
	})
	for i, r := range routines {
		r.Want = wants[i]
	}
	command := append(strings.Fields(*emulator), link(t, *arch, routines))
	out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	skipped, finished := map[plan.ISA]int{}, false
	var rest strings.Builder
	for line := range strings.Lines(string(out)) {
		var verdict, output string
		var n int
		switch _, _ = fmt.Sscan(line, &verdict, &n, &output); verdict {
		case "skipped":
			skipped[routines[n].isa]++
		case "wrong":
			routines[n].report(t, output)
		case "finished":
			finished = true
		default:
			rest.WriteString(line)
		}
	}
	if !finished {
		t.Fatalf("%s: the program ends early: %v\n%.2000s", blame(routines, rest.String()), err, &rest)
	}
	t.Logf("%d routines; the CPU lacks features for these: %v", len(routines), skipped)
	if *emulator != "" && len(skipped) > 0 {
		t.Error("the emulator does not run every case")
	}
}

// report fails the test for a wrong output, and names the stage at fault.
func (r *routine) report(t *testing.T, output string) {
	listing := strings.Join(r.instructions(), "\n")
	if *excused != "" && regexp.MustCompile(*excused).MatchString(listing) {
		t.Logf("%s: differs, and is excused", r)
		return
	}
	got, err := hex.DecodeString(output)
	want, _ := r.interpret(r.f)
	if err != nil || len(got) != len(want) {
		t.Fatalf("%s: %d bytes of output, not %d (%v)", r, len(got), len(want), err)
	}
	if lowered, err := r.interpret(r.lowered); err != nil || !bytes.Equal(lowered, want) {
		t.Errorf("%s: wrong after lowering\n%s%s", r, r.difference(got, want), r.lowered)
		return
	}
	var rows []string
	for _, u := range r.uses() {
		rows = append(rows, describe(r.isa, u.row))
	}
	slices.Sort(rows)
	t.Errorf("%s: wrong after selection by %s\n%s%s", r, strings.Join(slices.Compact(rows), ", "),
		r.difference(got, want), listing)
}
