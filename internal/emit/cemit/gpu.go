package cemit

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
)

var (
	//go:embed dialects/opencl.h
	openCLHeader string
	//go:embed dialects/cuda.h
	cudaHeader string
	//go:embed dialects/grid.h
	gridHeader string
)

// GPUHeaders returns what goes in front of a kernel's source: the header of one
// dialect or the other, and then the part that they share.
func GPUHeaders() (openCL, cuda, shared string) {
	return openCLHeader, cudaHeader, commonHeader + "\n" + gridHeader
}

// gridPrinter writes a nest as the work of one thread.
type gridPrinter struct {
	*printer
	*form.Grid
	root *ir.Value
}

// GPU returns the source of a grid's kernels. That called run takes the status
// buffer, the base-2 logarithm of the width of a group, the rows to do, and
// then a 64-bit word for each number and a buffer and an offset for each array.
// If the grid has a state, finish then merges the states of the groups.
func GPU(grid *form.Grid) string {
	p := &gridPrinter{printer: newPrinter(), Grid: grid, root: grid.Body.Root()}
	p.special = p.threadStatement
	if grid.Merge != nil {
		p.merge()
	}
	p.parameters()
	p.block(grid.Body.Body)
	p.line("}")
	return p.text.String()
}

func fromWord(k ir.Kind, word string) string {
	if k.IsFloat() {
		return fmt.Sprintf("as_f%d((u%[1]d)%s)", k.Bits(), word)
	}
	return word
}

// toState returns a state with the given values.
func (p *printer) toState(values []*ir.Value) string {
	var words []string
	for _, v := range values {
		if words = append(words, p.names[v]); v.Kind().IsFloat() {
			words[len(words)-1] = fmt.Sprintf("as_u%d(%s)", v.Kind().Bits(), p.names[v])
		}
	}
	return p.variable("state", "{{"+strings.Join(words, ", ")+"}}")
}

func (p *gridPrinter) merge() {
	words := len(p.Merge.Inputs) / 2
	p.line("typedef struct { u64 word[%d]; } state;\n", words)
	p.line("HELPER state merge(state a, state b) {")
	for i, in := range p.Merge.Inputs {
		p.define(in, fromWord(in.Kind(), fmt.Sprintf("%c.word[%d]", "ab"[i/words], i%words)))
	}
	p.block(p.Merge.Body)
	p.line("return %s;", p.toState(p.Merge.Body.Last().Args))
	p.line("}\n\nFINISH\n")
}

func (p *gridPrinter) parameters() {
	params := []string{"ptr status", "u64 shift", "u64 rows"}
	for i, name := range p.Names {
		in, name := p.Body.Inputs[i], identifier(name)
		writes := p.Body.Body.Find(func(v *ir.Value) bool { return v.Writes() && v.Args[0] == in }) != nil
		switch p.names[in] = name; {
		case in.Kind() != ir.Ptr:
			params = append(params, "u64 "+name+"_word")
		case writes:
			params = append(params, "ptr "+name, "u64 "+name+"_start")
		default:
			params = append(params, "INPUT "+name, "u64 "+name+"_start")
		}
	}
	p.line("KERNEL run(%s) {", strings.Join(params, ", "))
	for _, in := range p.Body.Inputs[:len(p.Names)] {
		if in.Kind() == ir.Ptr {
			p.line("%s += (i64)%[1]s_start;", p.names[in])
		} else {
			p.line("%s %s = %s;", held(in.Type), p.names[in], fromWord(in.Kind(), p.names[in]+"_word"))
		}
	}
	p.names[p.Body.Inputs[len(p.Names)]] = "(THREAD == 0)"
}

// threadStatement writes the values that mean something else in a thread, and reports whether v is one.
func (p *gridPrinter) threadStatement(v *ir.Value) bool {
	switch {
	case v == p.root && p.Merge != nil:
		p.reduce()
	case v == p.root:
		p.place()
	case v == p.Columns:
		p.slots[v] = []string{p.names[v.Limit()]}
		p.block(v.Body)
	case v.Op == ir.OpStop:
		p.line("if (%s) STOP(%s);", p.names[v.Args[0]], p.names[p.root.Counter()])
	case v.Op == ir.OpAssume:
		p.line("CHECK(%s < %s);", p.names[v.Args[0]], p.names[v.Args[1]])
	case v.Op == ir.OpStore && p.Shared != nil:
		p.line("if (inside) {")
		p.access(v)
		p.line("}")
	case p.Shared != nil && v == p.Shared[0].Block.Owner:
		p.tiles(v)
	case v.Op == ir.OpLoop && p.Stops() && !analysis.Rectangular(v):
		// The plain loop might not get to this loop, which need not end at all.
		p.openLoop(v)
		p.line("if (OUTRUN(%s, %s)) STOP(%[1]s);", p.names[p.root.Counter()], p.names[v.Counter()])
		p.body(v)
	default:
		return false
	}
	return true
}

// place gives each thread one iteration.
func (p *gridPrinter) place() {
	p.names[p.root.Counter()] = "row"
	for i, load := range p.Shared {
		p.line("SHARED %s tile%d[TILE][TILE];", held(load.Type), i)
	}
	if p.Columns == nil {
		p.line("u64 row = THREAD;")
		p.line("if (row < rows) {")
	} else {
		p.names[p.Columns.Counter()] = "column"
		p.line("PLACE(%s);", p.names[p.Columns.Limit()])
		p.line("if (%s) {", map[bool]string{false: "inside", true: "true"}[p.Shared != nil])
	}
	p.block(p.root.Body)
	p.line("}")
	p.line("stopped:;")
}

// reduce has each thread take every so many iterations, and each group merge its threads' states.
func (p *gridPrinter) reduce() {
	counter := p.open(p.root)[0]
	if !p.root.Body.Has(ir.OpLoop) {
		p.line("#pragma unroll 4") // for several loads in flight
	}
	p.line("for (%s = THREAD; %[1]s < rows; %[1]s += THREADS) {", counter)
	p.block(p.root.Body)
	p.yield(p.root, 1)
	p.line("}")
	p.line("stopped:;")
	p.line("MERGE_GROUP(%s);", p.toState(p.root.Body.Params[1:]))
}

// tiles writes the loop of a product. The threads of a square group each fetch
// one element of each operand into shared memory, and then all use them.
func (p *gridPrinter) tiles(loop *ir.Value) {
	counter, limit := p.open(loop)[0], p.names[loop.Limit()]
	cells := map[*ir.Value]string{}
	p.line("for (u64 base = 0; base < %s; base += TILE) {", limit)
	for i, load := range p.Shared {
		tile, own := fmt.Sprint("tile", i), "ACROSS"
		cells[load] = tile + "[DOWN][step]"
		if slices.Contains(analysis.Polys{}.Of(load.Args[1]).Factors(), p.Columns.Counter()) {
			cells[load], own = tile+"[step][ACROSS]", "DOWN"
		}
		p.line("%s = base + %s < %s ? base + %[2]s : base;", counter, own, limit)
		p.recompute(load.Args[1], loop)
		p.line("FILL(%s[DOWN][ACROSS], %s);", tile, p.element(load, load.Type, ""))
	}
	p.line("SYNC_TILES();")
	p.line("%s = base;", counter)
	p.line("EACH_STEP(%s - base) {", limit)
	for _, v := range loop.Body.Values[:len(loop.Body.Values)-1] {
		if cells[v] != "" {
			p.define(v, fmt.Sprintf("FETCH(%s, %s)", cells[v], p.element(v, v.Type, "")))
		} else {
			p.statement(v)
		}
	}
	p.yield(loop, 0)
	p.line("}")
	p.line("SYNC_TILES();")
	p.line("}")
}

// recompute writes again the part of an index that a loop computes.
func (p *gridPrinter) recompute(v, loop *ir.Value) {
	if v.In(loop) && v.Op != ir.OpParam {
		for _, arg := range v.Args {
			p.recompute(arg, loop)
		}
		p.statement(v)
	}
}
