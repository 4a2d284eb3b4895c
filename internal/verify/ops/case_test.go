package ops

import (
	"fmt"
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

type value = *ir.Value

// testCase is a function under construction, and then the job of running it.
type testCase struct {
	*opt.Builder
	Job
	name     string
	lanes    int // zero for scalars
	pointers [Operands + 1]value
	pools    []pool
	loaded   []value
	f        *ir.Func
}

// catalogue collects the cases for registers of some bytes.
type catalogue struct {
	vectorBytes int
	maskedSize  int
	cases       []*testCase
}

// add makes a case that stores whatever build returns.
func (all *catalogue) add(name string, k ir.Kind, lanes int, build func(c *testCase) value) {
	c := &testCase{Builder: opt.NewBuilder(), name: fmt.Sprint(name, " ", ir.Type{Kind: k, Lanes: lanes}), lanes: lanes}
	c.Skew, c.Trials = 8, max(lanesTested/max(lanes, 1), leastTrials)
	for i := range c.pointers {
		c.pointers[i] = c.Input(ir.Scalar(ir.Ptr))
	}
	if result := build(c); result != nil {
		c.store(result)
	}
	c.f, all.cases = c.Return(), append(all.cases, c)
}

// full returns the lanes of a kind that fill a register.
func (all *catalogue) full(k ir.Kind) int { return all.vectorBytes / k.Size() }

// each adds a case for a register of each kind.
func (all *catalogue) each(name string, kinds []ir.Kind, build func(c *testCase, k ir.Kind) value) {
	for _, k := range kinds {
		all.add(name, k, all.full(k), func(c *testCase) value { return build(c, k) })
	}
}

// both is each, with a scalar of each kind too.
func (all *catalogue) both(name string, kinds []ir.Kind, build func(c *testCase, k ir.Kind) value) {
	all.each(name, kinds, build)
	for _, k := range kinds {
		all.add(name, k, 0, func(c *testCase) value { return build(c, k) })
	}
}

// lengths is each, with vectors of two registers and of parts of one too.
func (all *catalogue) lengths(name string, kinds []ir.Kind, build func(c *testCase, k ir.Kind) value) {
	for _, k := range kinds {
		for lanes := min(2*all.full(k), 64); lanes >= max(all.full(k)/8, 2); lanes /= 2 {
			all.add(name, k, lanes, func(c *testCase) value { return build(c, k) })
		}
	}
}

// forms is both, once for each set of operands that are used again afterwards.
// Those can be neither overwritten nor left in memory, so the allocator goes through an instruction's forms.
func (all *catalogue) forms(name string, kinds []ir.Kind, operands int, build func(c *testCase, k ir.Kind) value) {
	for kept := 1; kept < 1<<operands; kept++ {
		all.both(fmt.Sprintf("%s keeping %0*b", name, operands, kept), kinds, func(c *testCase, k ir.Kind) value {
			c.store(build(c, k))
			c.apart(func() {
				for i, x := range c.loaded {
					if kept>>i&1 != 0 {
						c.store(x)
					}
				}
			})
			return nil
		})
	}
}

// apart adds code in a branch that is always taken, which the scheduler cannot mix with the rest.
func (c *testCase) apart(build func()) {
	always := c.Op(ir.OpLt, c.Int(0), c.Convert(ir.I64, c.pointers[Operands]))
	c.If(always, nil, func() []value { build(); return nil })
}

func (c *testCase) typ(k ir.Kind) ir.Type { return ir.Type{Kind: k, Lanes: c.lanes} }

func (c *testCase) constant(k ir.Kind, bits int64) value { return c.Const(c.typ(k), bits) }

// make adds an operation whose type does not follow from its arguments.
func (c *testCase) make(op ir.Op, t ir.Type, imm int64, args ...value) value {
	return c.Make(ir.Value{Op: op, Type: t, Imm: imm, Args: args})
}

// array returns the address of the next operand, of which each trial takes some elements.
func (c *testCase) array(p pool, elements int) value {
	p.position = len(c.pools)
	c.pools, c.Steps[p.position] = append(c.pools, p), elements*p.kind.Size()
	c.Trials = min(c.Trials, poolLength/2/max(elements, 1))
	return c.pointers[p.position]
}

func (c *testCase) load(p pool, lanes int) value {
	t := ir.Type{Kind: p.kind, Lanes: lanes}
	x := c.make(ir.OpLoad, t, c.sizeIfLowered(t), c.array(p, max(lanes, 1)), c.Int(0), c.True())
	c.loaded = append(c.loaded, x)
	return x
}

// sizeIfLowered returns the Imm of a load or store.
func (c *testCase) sizeIfLowered(t ir.Type) int64 { return int64(t.Bytes()) * ir.Truth(c.Lowered) }

// in returns the next operand.
func (c *testCase) in(k ir.Kind) value { return c.load(pool{kind: k}, c.lanes) }

// within returns an operand whose lanes are integers from lo to hi. The compiler does not know that.
func (c *testCase) within(k ir.Kind, lo, hi int64) value {
	return c.load(pool{kind: k, lo: lo, hi: hi}, c.lanes)
}

// mask returns a Bool that is held in lanes as wide as those of a kind.
func (c *testCase) mask(k ir.Kind) value {
	return c.OpImm(ir.OpLt, c.load(pool{kind: ir.Signed(k.Size()), signs: true}, c.lanes), 0)
}

// write adds a store of any sort to the next bytes of the output.
func (c *testCase) write(v ir.Value, bytes int, args ...value) {
	if k := args[len(args)-1].Kind(); k.IsFloat() {
		c.FloatSize = k.Size()
	}
	if v.Args == nil {
		v.Args = []value{c.pointers[Operands], c.Int(0)}
	}
	v.Args, v.Disp = append(v.Args, args...), v.Disp+int64(c.Stride)
	c.Make(v)
	c.Stride += (bytes + 7) &^ 7
}

// store stores a value. An integer scalar goes as 64 bits, all of which a register must have right.
func (c *testCase) store(x value) {
	switch {
	case x.Type.Lanes == 0 && !x.Kind().IsFloat():
		x = c.Convert(ir.I64, x)
	case x.Kind() == ir.Bool:
		x = c.Convert(ir.Signed(c.pools[0].kind.Size()), x)
	}
	c.write(ir.Value{Op: ir.OpStore, Imm: c.sizeIfLowered(x.Type)}, x.Type.Bytes(), c.True(), x)
}

// interpret returns the output of a function for the case's inputs.
func (c *testCase) interpret(f *ir.Func) ([]byte, error) {
	m := interp.Machine{Memory: &interp.Memory{}, Fuel: interp.Unlimited}
	out := m.Memory.Add("out", c.Output(), (c.Offset()+interp.PageSize)%interp.PageSize)
	var starts [Operands]int64
	for i, p := range c.pools {
		data := p.bytes()
		used := min(len(data), c.Trials*c.Steps[i]+tableBytes)
		starts[i] = m.Memory.Add("operands", data[:used], c.Offset()).Address
	}
	inputs := make([]int64, Operands+1)
	for trial := c.Trials - 1; trial >= 0; trial-- {
		for i, start := range starts {
			inputs[i] = start + int64(trial*c.Steps[i])
		}
		inputs[Operands] = out.Address + int64(Margin+trial*c.Stride)
		if _, err := m.Run(f, inputs, interp.Unlimited); err != nil {
			return nil, err
		}
	}
	c.Checksum(out.Data)
	return out.Data, nil
}

// tableBytes is how far past a trial's own elements a case may read.
const tableBytes = 1024

// difference describes the last trial, which is the first to run, in which two outputs differ.
func (c *testCase) difference(got, want []byte) string {
	at := len(want) - 1
	for got[at] == want[at] {
		at--
	}
	if at < Margin || at >= len(want)-Margin {
		return fmt.Sprintf("byte %d is stored, of an output of %d", at-Margin, len(want)-2*Margin)
	}
	trial := (at - Margin) / c.Stride
	var text strings.Builder
	row := func(name string, data []byte, size int) {
		fmt.Fprintf(&text, "%-9s", name)
		for ; len(data) > 0; data = data[size:] {
			fmt.Fprintf(&text, " %0*x", 2*size, uint64(interp.Decode(data[:size])))
		}
		text.WriteString("\n")
	}
	size := 8
	for i, p := range c.pools {
		row(fmt.Sprint("operand ", i), p.bytes()[trial*c.Steps[i]:][:c.Steps[i]], p.kind.Size())
		size = min(size, p.kind.Size())
	}
	row("got", got[Margin+trial*c.Stride:][:c.Stride], size)
	row("want", want[Margin+trial*c.Stride:][:c.Stride], size)
	return text.String()
}
