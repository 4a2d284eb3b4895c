package interp

import (
	"math"

	"github.com/kerngen/kerngen/internal/ir"
)

// support computes what generated code gets from Go or from its frame. It reports whether v is such a value.
func (fr *frame) support(v *ir.Value, out []int64) bool {
	switch v.Op {
	case ir.OpDistance:
		out[0] = fr.scalar(v.Args[0]) - fr.scalar(v.Args[1])
	case ir.OpRows:
		out[0] = fr.shortestRow(v)
	case ir.OpMath:
		x, y := v.Kind().Decode(fr.scalar(v.Args[1])), v.Kind().Decode(fr.scalar(v.Args[len(v.Args)-1]))
		out[0] = v.Kind().Encode(mathFunction(ir.MathNames[v.Imm], x, y))
	case ir.OpPool:
		out[0] = fr.space(v, fr.scalar(v.Args[0]))
	case ir.OpScratch:
		if fr.spaces[v] == 0 {
			fr.spaces[v] = fr.space(v, v.Disp)
		}
		out[0] = fr.spaces[v]
	default:
		return false
	}
	return true
}

// space returns the address of some new bytes of junk.
func (fr *frame) space(v *ir.Value, size int64) int64 {
	if size < 0 || size > 1<<26 {
		trap(v, "asks for %d bytes", size)
	}
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(fr.junk(ir.U8))
	}
	return fr.Memory.Add("temporary space", data, 0).Address
}

// shortestRow is kerngenRows of the support code.
func (fr *frame) shortestRow(v *ir.Value) int64 {
	arg := func(i int) int64 { return fr.scalar(v.Args[i]) }
	rows, extent, first, last := arg(0)+arg(4), arg(1), arg(2), arg(3)
	other, low, high := arg(5), arg(6), arg(7)
	if first < 0 || first%ir.HeaderSize != 0 || first > last || last > extent-ir.HeaderSize {
		return -1
	}
	shortest := int64(math.MaxInt64)
	for header := rows + first; header <= rows+last; header += ir.HeaderSize {
		start, length := fr.read(v, header, ir.I64)-other, fr.read(v, header+8, ir.I64)
		if start < high && low < start+length*v.Imm {
			return -1
		}
		shortest = min(shortest, length)
	}
	return shortest
}

var (
	unary = map[string]func(float64) float64{
		"Exp": math.Exp, "Exp2": math.Exp2, "Expm1": math.Expm1,
		"Log": math.Log, "Log2": math.Log2, "Log10": math.Log10,
		"Log1p": math.Log1p, "Sin": math.Sin, "Cos": math.Cos, "Tan": math.Tan, "Asin": math.Asin, "Acos": math.Acos,
		"Atan": math.Atan, "Tanh": math.Tanh, "Erf": math.Erf, "Erfc": math.Erfc,
		"Cbrt": math.Cbrt, "Round": math.Round,
	}
	binary = map[string]func(x, y float64) float64{"Pow": math.Pow, "Atan2": math.Atan2, "Hypot": math.Hypot}
)

func mathFunction(name string, x, y float64) float64 {
	if f := unary[name]; f != nil {
		return f(x)
	}
	return binary[name](x, y)
}
