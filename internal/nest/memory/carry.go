package memory

import (
	"slices"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
)

// CarryStores hands a stored value to the later iterations that load it, in params of their loop. This is
// predictive commoning. The dependence through memory becomes a carried value, which the combine algebra
// may know, and which at worst stays in a register.
func CarryStores(f *ir.Func, site *form.Site) *ir.Func {
	polys := analysis.Polys{}
	carried := map[*ir.Value]*ir.Value{} // for each read, the param that holds its cell
	return opt.Rewrite(f, func(r *opt.Rewriter, v *ir.Value) *ir.Value {
		switch {
		case carried[v] != nil && v.Op == ir.OpFlow:
			return opt.Dropped // the store's own edges cover the cell, and another OpFlow those before the first
		case carried[v] != nil:
			return carried[v]
		case v.Op != ir.OpLoop || v.Body.Has(ir.OpLoop) || v.Body.Has(ir.OpBreak):
			return nil
		}
		c := carrier{r, f, site, polys, v, analysis.LagsOf(v, polys)}
		return c.copyLoop(carried)
	})
}

// carrier carries the stores of one loop.
type carrier struct {
	*opt.Rewriter
	f     *ir.Func
	site  *form.Site
	polys analysis.Polys
	loop  *ir.Value
	lags  map[*ir.Value]analysis.Lag
}

// delayLine holds the cells of one store's latest iterations, the last first.
type delayLine struct {
	store *ir.Value
	reads []*ir.Value
	cells []*ir.Value
	old   *ir.Value // what the cell of this iteration holds if a conditional store skips it
}

func (c carrier) copyLoop(carried map[*ir.Value]*ir.Value) *ir.Value {
	lines := c.delayLines()
	if len(lines) == 0 {
		return nil
	}
	loop := c.Reopen(c.loop)
	for _, line := range lines {
		for i, init := range line.cells {
			line.cells[i] = c.Carry(loop, init)
		}
		for _, read := range line.reads {
			carried[read] = line.cells[c.lags[read].Iterations-1]
		}
		if line.old = line.cells[0]; !line.store.Args[2].Is(1) {
			line.old = c.load(line, c.polys.Of(line.store.Args[1]))
		}
	}
	nexts := c.CopyBlock(c.loop.Body)
	own := len(nexts)
	for _, line := range lines {
		latest := c.Op(ir.OpSelect, c.Of(line.store.Args[2]), c.Of(line.store.Args[3]), line.old)
		nexts = append(append(nexts, latest), line.cells[:len(line.cells)-1]...)
	}
	return c.SetResults(c.loop, c.Close(nexts...)[:own])
}

// delayLines loads, in front of the loop, what its first iterations read.
func (c carrier) delayLines() (lines []*delayLine) {
	for _, store := range c.loop.Body.Each(ir.OpStore) {
		line, offset, length := &delayLine{store: store}, c.polys.Of(store.Args[1]), int64(0)
		for _, v := range c.loop.Body.Values {
			if lag := c.lags[v]; lag.Store == store {
				line.reads, length = append(line.reads, v), max(length, lag.Iterations)
			}
		}
		if length == 0 || !analysis.Affine(offset) {
			continue
		}
		for lag := range length {
			line.cells = append(line.cells, c.load(line, offset.Replace(c.loop.Counter(), analysis.Constant(-1-lag))))
		}
		lines = append(lines, line)
	}
	return lines
}

// load reads a cell ahead of the source, and keeps the order that the graph has for the reads that it stands for.
func (c carrier) load(line *delayLine, cell analysis.Poly) *ir.Value {
	offset := cell.Build(c, c.Of)
	for _, flow := range slices.DeleteFunc(slices.Clone(line.reads), (*ir.Value).IsAccess) {
		c.Make(ir.Value{Op: ir.OpFlow, Args: []*ir.Value{c.Of(flow.Args[0]), offset}, Imm: flow.Imm, Data: flow.Data})
	}
	return loadAhead(c.Rewriter, c.f, c.site, line.store, offset)
}
