package interp_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/verify/interp"
)

// program builds a function of one pointer.
type program struct {
	*opt.Builder
	base *ir.Value
}

func newProgram(lowered bool) program {
	b := opt.NewBuilder()
	b.Lowered = lowered
	return program{b, b.Input(ir.Scalar(ir.Ptr))}
}

func (p program) load(t ir.Type, offset int64, mask *ir.Value) *ir.Value {
	args := []*ir.Value{p.base, p.Int(offset), mask}
	return p.Make(ir.Value{Op: ir.OpLoad, Type: t, Imm: int64(t.Bytes()), Args: args})
}

func (p program) store(offset, x *ir.Value) {
	p.Make(ir.Value{Op: ir.OpStore, Imm: int64(x.Type.Bytes()), Args: []*ir.Value{p.base, offset, p.True(), x}})
}

// run calls f on the 32-bit integers from 0 to 15, which end a page, and returns what becomes of them.
func run(f *ir.Func, junk uint64, iterations int64) (cells, results []int64, err error) {
	data := make([]byte, 64)
	for i := range 16 {
		data[4*i] = byte(i)
	}
	m := interp.Machine{Memory: &interp.Memory{}, Junk: junk, Fuel: 1000}
	results, err = m.Run(f, []int64{m.Memory.Add("x", data, interp.PageSize-len(data)).Address}, iterations)
	for cell := range slices.Chunk(data, 4) {
		cells = append(cells, interp.Decode(cell))
	}
	return cells, results, err
}

var eight = ir.Type{Kind: ir.I32, Lanes: 8}

func TestMovesBetweenLanes(t *testing.T) {
	for _, c := range []struct {
		like ir.Value
		args int
		want []int64
	}{
		{ir.Value{Op: ir.OpReverse}, 1, []int64{7, 6, 5, 4, 3, 2, 1, 0}},
		{ir.Value{Op: ir.OpSplat, Imm: 5}, 1, []int64{5, 5, 5, 5, 5, 5, 5, 5}},
		{ir.Value{Op: ir.OpScan, Imm: int64(ir.OpAdd)}, 1, []int64{0, 1, 3, 6, 10, 15, 21, 28}},
		{ir.Value{Op: ir.OpSlide, Imm: 12}, 2, []int64{3, 4, 5, 6, 7, 8, 9, 10}},
		{ir.Value{Op: ir.OpJoin}, 2, []int64{0, 1, 2, 3, 8, 9, 10, 11}},
		{ir.Value{Op: ir.OpUnzip, Imm: 1}, 2, []int64{1, 3, 9, 11, 5, 7, 13, 15}},
		{ir.Value{Op: ir.OpZip, Imm: 1}, 2, []int64{2, 10, 3, 11, 6, 14, 7, 15}},
		{ir.Value{Op: ir.OpBlend, Data: []int64{1, 0, 0, 1}}, 2, []int64{8, 1, 2, 11, 12, 5, 6, 15}},
		{ir.Value{Op: ir.OpPermute, Data: []int64{15, 0, 8, 7, 1, 1, 2, 3}}, 2, []int64{15, 0, 8, 7, 1, 1, 2, 3}},
	} {
		p := newProgram(true)
		c.like.Type, c.like.Args = eight, []*ir.Value{p.load(eight, 0, p.True()), p.load(eight, 32, p.True())}[:c.args]
		p.store(p.Int(0), p.Make(c.like))
		if cells, _, err := run(p.Return(), 0, interp.Unlimited); err != nil || !slices.Equal(cells[:8], c.want) {
			t.Errorf("%s: got %v and %v, want %v", c.like.Op, cells[:8], err, c.want)
		}
	}
}

func TestStopTakesBackItsIteration(t *testing.T) {
	p := newProgram(false)
	i := p.Open(ir.OpLoop, p.Int(16), p.Int(0)).Counter()
	p.store(p.OpImm(ir.OpMul, i, 4), p.Const(ir.Scalar(ir.I32), 99))
	p.Effect(ir.OpStop, p.OpImm(ir.OpEq, i, 3))
	f := p.Return(p.Close(p.OpImm(ir.OpAdd, i, 1))...)
	for iterations, want := range map[int64][]int64{interp.Unlimited: {99, 99, 99, 3, 4}, 2: {99, 99, 2, 3, 4}} {
		cells, results, err := run(f, 0, iterations)
		if err != nil || results[0] != min(iterations, 3) || !slices.Equal(cells[:5], want) {
			t.Errorf("at most %d iterations: got %v, %v and %v", iterations, results, cells[:5], err)
		}
	}
}

func TestMaskedLanes(t *testing.T) {
	firstTwo := func(lowered bool, offset int64) *ir.Func {
		p := newProgram(lowered)
		mask := p.Make(ir.Value{Op: ir.OpFirstLanes, Type: eight.With(ir.M32), Args: []*ir.Value{p.Int(2)}})
		p.store(p.Int(0), p.load(eight, offset, mask))
		return p.Return()
	}
	one, _, err := run(firstTwo(false, 56), 1, interp.Unlimited)
	other, _, _ := run(firstTwo(false, 56), 2, interp.Unlimited)
	if err != nil || !slices.Equal(one[:2], []int64{14, 15}) || one[2] == other[2] {
		t.Errorf("want 14, 15 and then junk, got %v, %v and %v", one[:8], other[:8], err)
	}
	for offset, want := range map[int64]string{56: "a page that holds no array", -4: "lie in no array"} {
		_, _, err := run(firstTwo(true, offset), 1, interp.Unlimited)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("at %d: got %v, want %q", offset, err, want)
		}
	}
}

func TestRunsWithoutResults(t *testing.T) {
	p := newProgram(false)
	p.Effect(ir.OpStop, p.OpImm(ir.OpEq, p.load(ir.Scalar(ir.I32), 4, p.True()), 1))
	if _, _, err := run(p.Return(), 0, interp.Unlimited); !errors.Is(err, interp.ErrDeclined) {
		t.Errorf("a failed guard gave %v", err)
	}
	p = newProgram(false)
	i := p.Open(ir.OpLoop, p.Int(1<<40), p.Int(0)).Counter()
	p.store(p.Int(0), i)
	long := p.Return(p.Close(p.OpImm(ir.OpAdd, i, 1))...)
	if _, _, err := run(long, 0, interp.Unlimited); !errors.Is(err, interp.ErrOutOfFuel) {
		t.Errorf("a long loop gave %v", err)
	}
}
