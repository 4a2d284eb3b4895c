package vmath

import (
	"math"
	"math/big"
	"math/rand/v2"
)

// A function is one of the library's at one width, seen as taking two float64s.
type function struct {
	name  string
	width int
	unary bool
	call  func(x, y float64) (float64, bool)
	std   func(x, y float64) float64
	exact func(x, y *big.Float) *big.Float
	// Every argument drawn from these must be ok.
	domains []domain
}

// A domain draws arguments.
type domain func(r *rand.Rand) (x, y float64)

// even draws evenly from lo to hi.
func even(lo, hi float64) domain {
	return func(r *rand.Rand) (x, y float64) { return lo + (hi-lo)*r.Float64(), 0 }
}

// binades draws evenly from the binades between 2^lo and 2^hi.
func binades(lo, hi int) domain {
	return func(r *rand.Rand) (x, y float64) { return math.Ldexp(1+r.Float64(), lo+r.IntN(hi-lo)), 0 }
}

func signed(d domain) domain {
	return func(r *rand.Rand) (x, y float64) {
		x, y = d(r)
		return math.Copysign(x, r.Float64()-0.5), y
	}
}

// multiples draws multiples of step, up to n of them either way.
func multiples(step float64, n int) domain {
	return signed(func(r *rand.Rand) (x, y float64) { return step * float64(1+r.IntN(n)), 0 })
}

func pair(first, second domain) domain {
	return func(r *rand.Rand) (x, y float64) {
		x, _ = first(r)
		y, _ = second(r)
		return x, y
	}
}

type float interface{ float32 | float64 }

func widthOf[T float]() int {
	if T(math.SmallestNonzeroFloat32)/2 == 0 {
		return 32
	}
	return 64
}

func binary[T float](name string, f func(x, y T) (T, bool), std func(x, y float64) float64,
	exact func(x, y *big.Float) *big.Float, domains ...domain) function {
	call := func(x, y float64) (float64, bool) {
		z, ok := f(T(x), T(y))
		return float64(z), ok
	}
	return function{name, widthOf[T](), false, call, std, exact, domains}
}

func unary[T float](name string, f func(T) (T, bool), std func(float64) float64,
	exact func(*big.Float) *big.Float, domains ...domain) function {
	fn := binary(name, func(x, _ T) (T, bool) { return f(x) },
		func(x, _ float64) float64 { return std(x) },
		func(x, _ *big.Float) *big.Float { return exact(x) }, domains...)
	fn.unary = true
	return fn
}

func sinOf[T float](sincos func(T) (T, T, bool)) func(T) (T, bool) {
	return func(x T) (T, bool) {
		sin, _, ok := sincos(x)
		return sin, ok
	}
}

func cosOf[T float](sincos func(T) (T, T, bool)) func(T) (T, bool) {
	return func(x T) (T, bool) {
		_, cos, ok := sincos(x)
		return cos, ok
	}
}

func functions() []function {
	small, unit := signed(binades(-60, 0)), even(-1, 1)
	nearOne := even(0.5, 2)
	all32, all64 := binades(-126, 127), binades(-1022, 1023)
	trig32 := []domain{small, even(-7, 7), even(-131071, 131071), multiples(math.Pi/2, 80000)}
	trig64 := []domain{small, even(-7, 7), signed(binades(0, 40)), multiples(math.Pi/2, 1<<22)}
	plane := pair(unit, unit)
	integerPowers := pair(signed(even(0.001, 4)), multiples(1, 8))
	return []function{
		unary("Exp", Exp32, math.Exp, bigExp, small, unit, even(-110, 71.4)),
		unary("Exp", Exp64, math.Exp, bigExp, small, unit, even(-760, 671)),
		unary("Exp2", Exp232, math.Exp2, bigExp2, small, unit, even(-160, 102)),
		unary("Exp2", Exp264, math.Exp2, bigExp2, small, unit, even(-1090, 969)),
		unary("Expm1", Expm132, math.Expm1, bigExpm1, small, unit, even(-30, 87)),
		unary("Expm1", Expm164, math.Expm1, bigExpm1, small, unit, even(-50, 708)),
		unary("Log", Log32, math.Log, bigLog, nearOne, all32),
		unary("Log", Log64, math.Log, bigLog, nearOne, all64),
		unary("Log2", Log232, math.Log2, bigLogBase(2), nearOne, all32),
		unary("Log2", Log264, math.Log2, bigLogBase(2), nearOne, all64),
		unary("Log10", Log1032, math.Log10, bigLogBase(10), nearOne, all32),
		unary("Log10", Log1064, math.Log10, bigLogBase(10), nearOne, all64),
		unary("Log1p", Log1p32, math.Log1p, bigLogOnePlus, signed(binades(-60, -1)), even(-0.9999, 3), binades(0, 125)),
		unary("Log1p", Log1p64, math.Log1p, bigLogOnePlus, small, even(-1, 3), binades(0, 1021)),
		binary("Pow", Pow32, math.Pow, bigPow, pair(nearOne, even(-100, 100)), pair(binades(-40, 40), even(-3, 3)),
			pair(even(0.99, 1.01), even(-8000, 8000)), integerPowers),
		binary("Pow", Pow64, math.Pow, bigPow, pair(nearOne, even(-100, 100)), pair(binades(-300, 300), even(-3, 3)),
			pair(even(0.99, 1.01), even(-70000, 70000)), integerPowers),
		unary("Sin", Sin32, math.Sin, bigSin, trig32...),
		unary("Sin", Sin64, math.Sin, bigSin, trig64...),
		unary("Cos", Cos32, math.Cos, bigCos, trig32...),
		unary("Cos", Cos64, math.Cos, bigCos, trig64...),
		unary("Sincos.sin", sinOf(Sincos32), math.Sin, bigSin, trig32...),
		unary("Sincos.sin", sinOf(Sincos64), math.Sin, bigSin, trig64...),
		unary("Sincos.cos", cosOf(Sincos32), math.Cos, bigCos, trig32...),
		unary("Sincos.cos", cosOf(Sincos64), math.Cos, bigCos, trig64...),
		unary("Tan", Tan32, math.Tan, bigTan, trig32...),
		unary("Tan", Tan64, math.Tan, bigTan, trig64...),
		unary("Asin", Asin32, math.Asin, bigAsin, small, unit),
		unary("Asin", Asin64, math.Asin, bigAsin, small, unit),
		unary("Acos", Acos32, math.Acos, bigAcos, small, unit),
		unary("Acos", Acos64, math.Acos, bigAcos, small, unit),
		unary("Atan", Atan32, math.Atan, bigAtan, even(-3, 3), signed(all32)),
		unary("Atan", Atan64, math.Atan, bigAtan, even(-3, 3), signed(binades(-70, 70))),
		binary("Atan2", Atan232, math.Atan2, bigAtan2, plane, pair(signed(all32), signed(all32))),
		binary("Atan2", Atan264, math.Atan2, bigAtan2, plane, pair(small, small)),
		unary("Tanh", Tanh32, math.Tanh, bigTanh, small, unit, even(-12, 12)),
		unary("Tanh", Tanh64, math.Tanh, bigTanh, small, unit, even(-22, 22)),
		unary("Erf", Erf32, math.Erf, bigErf, small, unit, even(-5, 5)),
		unary("Erf", Erf64, math.Erf, bigErf, small, unit, even(-7, 7)),
		unary("Erfc", Erfc32, math.Erfc, bigErfc, small, unit, even(-5, 11)),
		unary("Erfc", Erfc64, math.Erfc, bigErfc, small, even(-7, 7), even(0, 28)),
		unary("Cbrt", Cbrt32, math.Cbrt, bigCbrt, even(1, 8), signed(binades(-119, 125))),
		unary("Cbrt", Cbrt64, math.Cbrt, bigCbrt, even(1, 8), signed(binades(-999, 1021))),
		binary("Hypot", Hypot32, math.Hypot, bigHypot, plane, pair(binades(-63, 63), binades(-90, 62))),
		binary("Hypot", Hypot64, math.Hypot, bigHypot, plane, pair(binades(-511, 511), binades(-600, 510))),
		unary("Round", Round32, math.Round, bigRound, multiples(0.5, 1<<24), signed(binades(-3, 30))),
		unary("Round", Round64, math.Round, bigRound, multiples(0.5, 1<<24), signed(binades(-3, 60))),
	}
}

// narrow rounds x to the function's width.
func (f *function) narrow(x float64) float64 {
	if f.width == 32 {
		return float64(float32(x))
	}
	return x
}

// lastPlace returns the exponent of one ULP of x at the function's width.
func (f *function) lastPlace(x float64) int {
	exponent := int(math.Float64bits(x)>>52&0x7ff) - 1023
	if f.width == 32 {
		return max(exponent, -126) - 23
	}
	return max(exponent, -1022) - 52
}
