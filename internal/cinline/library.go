package cinline

import (
	"go/token"
	"math"
	"regexp"
	"strconv"
	"strings"

	"modernc.org/cc/v4"
)

// A mathFunction is a function of math.h or complex.h in its double form. The
// float form, named with a final f, converts around it.
type mathFunction struct {
	pkg, name string
	params    []*ctype
	result    *ctype
}

var mathFunctions = func() map[string]mathFunction {
	table := map[string]mathFunction{
		"fma":    {"math", "FMA", []*ctype{tFloat64, tFloat64, tFloat64}, tFloat64},
		"ldexp":  {"math", "Ldexp", []*ctype{tFloat64, tInt}, tFloat64},
		"scalbn": {"math", "Ldexp", []*ctype{tFloat64, tInt}, tFloat64},
		"cpow":   {"math/cmplx", "Pow", []*ctype{tComplex128, tComplex128}, tComplex128},
	}
	// Each entry is c=Go, or just the Go name if C's is that in lower case.
	add := func(pkg, prefix, entries string, result *ctype, params ...*ctype) {
		for entry := range strings.FieldsSeq(entries) {
			cName, name, ok := strings.Cut(entry, "=")
			if !ok {
				cName, name = prefix+strings.ToLower(entry), entry
			}
			table[cName] = mathFunction{pkg, name, params, result}
		}
	}
	add("math", "", `Acos Acosh Asin Asinh Atan Atanh Cbrt Ceil Cos Cosh Erf Erfc Exp Exp2 Expm1 Floor J0 Log Log10
		Log1p Log2 Logb Round Sin Sinh Sqrt Tan Tanh Trunc Y0 Y1
		fabs=Abs nearbyint=RoundToEven rint=RoundToEven tgamma=Gamma`,
		tFloat64, tFloat64)
	add("math", "", "Atan2 Copysign Hypot Pow Remainder fmod=Mod", tFloat64, tFloat64, tFloat64)
	add("math/cmplx", "c", "Cos Cosh Exp Log Sin Sinh Sqrt Tan Tanh conj=Conj", tComplex128, tComplex128)
	add("math/cmplx", "c", "Abs carg=Phase", tFloat64, tComplex128)
	return table
}()

const (
	noIntrinsics       = "intrinsics are not supported; write the scalar loop, and gen will vectorise it"
	noFunctionPointers = "function pointers are not supported; call the function by its name"
)

var (
	singleOf        = map[*ctype]*ctype{tFloat64: tFloat32, tComplex128: tComplex64, tInt: tInt32}
	bitBuiltin      = regexp.MustCompile(`^(popcount|parity|clz|ctz|ffs)(l{0,2})$`)
	roundsToInteger = regexp.MustCompile(`^ll?((?:rint|round)f?)$`)
	bitCounters     = map[string]string{"popcount": "OnesCount", "parity": "OnesCount", "clz": "LeadingZeros",
		"ctz": "TrailingZeros"}
	refusedCalls = []struct {
		names  *regexp.Regexp
		reason string
	}{
		{regexp.MustCompile(`alloc|^free$|memalign`), "allocation is not supported; pass the buffer as a parameter"},
		{regexp.MustCompile(`printf|scanf|^f?(put|get)(s|c|char)$|^f?(open|close|read|write)$`),
			"input and output are not supported"},
		{regexp.MustCompile(`^_mm|ia32|^v\w+_[fsu]\d+$`), noIntrinsics},
		{regexp.MustCompile(``),
			"it is not defined in this source, exported by the Go package, or a supported library function"},
	}
)

func (r *reader) libraryCall(fullName string, nodes []cc.ExpressionNode) *expr {
	name := strings.TrimPrefix(fullName, "__builtin_")
	r.libraryCalls[name] = true
	// args reads the arguments as the given types, where nil keeps an argument's own.
	args := func(types ...*ctype) (list []*expr) {
		r.checkArity(fullName, len(nodes), len(types))
		for i, t := range types {
			x := r.value(nodes[i])
			if t != nil {
				x = r.coerce(x, t)
			}
			list = append(list, x)
		}
		return list
	}
	if (name == "nan" || name == "nanf") && (len(nodes) != 1 || nodes[0].Value() != cc.StringValue("\x00")) {
		r.refuse("a NaN with a payload is not supported")
	}
	if x := r.mathCall(name, args); x != nil {
		return x
	}
	if x := r.integerCall(name, args); x != nil {
		return x
	}
	switch name {
	case "memcpy", "memmove":
		list := args(nil, nil, tUint)
		return r.memcpy(list[0], list[1], list[2])
	case "memset":
		list := args(nil, tByte, tUint)
		return r.memset(list[0], list[1], list[2])
	case "expect":
		return args(tInt, tInt)[0]
	}
	for _, refused := range refusedCalls {
		if refused.names.MatchString(name) {
			r.refuse("cannot call %s: %s", fullName, refused.reason)
		}
	}
	return nil
}

func (r *reader) mathCall(name string, args func(...*ctype) []*expr) *expr {
	if match := roundsToInteger.FindStringSubmatch(name); match != nil {
		return convert(r.mathCall(match[1], args), tInt)
	}
	if name == "fmaf" {
		return helperCall("fma", tFloat32, args(tFloat32, tFloat32, tFloat32)...)
	}
	if fn, ok := mathFunctions[name]; ok {
		return goCall(fn.result, fn.pkg, fn.name, args(fn.params...)...)
	}
	if fn, ok := mathFunctions[strings.TrimSuffix(name, "f")]; ok {
		var singles []*ctype
		for _, t := range fn.params {
			singles = append(singles, singleOf[t])
		}
		list := args(singles...)
		for i, t := range fn.params {
			list[i] = convert(list[i], t)
		}
		return convert(goCall(fn.result, fn.pkg, fn.name, list...), singleOf[fn.result])
	}
	t := tFloat64
	if strings.HasSuffix(name, "f") && name != "inf" {
		t = tFloat32
	}
	switch name {
	case "fmin", "fminf", "fmax", "fmaxf", "fdim", "fdimf":
		return helperCall(name[:4], t, args(t, t)...)
	case "j1", "j1f":
		return convert(helperCall("bessel", tFloat64, convert(args(t)[0], tFloat64)), t)
	case "creal", "crealf", "cimag", "cimagf":
		return goCall(t, "", name[1:5], args(complexOf[t])...)
	case "complex":
		return r.makeComplex(args(nil, nil))
	case "inf", "inff", "huge_val", "huge_valf":
		return floatConst(t, math.Inf(1))
	case "nan", "nanf":
		return floatConst(t, math.NaN())
	case "isnan":
		return goCall(tBool, "math", "IsNaN", args(tFloat64)...)
	case "isinf", "isinf_sign":
		return helperCall("infSign", tInt32, args(tFloat64)...)
	case "isfinite":
		size := goCall(tFloat64, "math", "Abs", args(tFloat64)...)
		return r.binary(token.LEQ, size, floatConst(tFloat64, math.MaxFloat64))
	case "signbit":
		return goCall(tBool, "math", "Signbit", args(tFloat64)...)
	}
	return nil
}

func (r *reader) makeComplex(parts []*expr) *expr {
	t := r.commonType(parts[0], parts[1])
	if t.kind != kindFloat {
		r.refuse("the parts of a complex number must be floats")
	}
	return fromParts(convert(parts[0], t), convert(parts[1], t))
}

func (r *reader) integerCall(name string, args func(...*ctype) []*expr) *expr {
	switch name {
	case "abs":
		return helperCall("abs", tInt32, args(tInt32)...)
	case "labs", "llabs":
		return helperCall("abs", tInt, args(tInt)...)
	case "bswap16", "bswap32", "bswap64":
		width := strings.TrimPrefix(name, "bswap")
		t := map[string]*ctype{"16": tUint16, "32": tUint32, "64": tUint64}[width]
		return goCall(t, "math/bits", "ReverseBytes"+width, args(t)...)
	}
	match := bitBuiltin.FindStringSubmatch(name)
	if match == nil {
		return nil
	}
	t := map[string]*ctype{"": tUint32, "l": unsignedOfSize[r.unit.longSize], "ll": tUint64}[match[2]]
	if match[1] == "ffs" {
		return convert(helperCall("firstSet", tInt, convert(args(t)[0], tUint64)), tInt32)
	}
	count := goCall(tInt, "math/bits", bitCounters[match[1]]+width(t), args(t)...)
	if match[1] == "parity" {
		count = r.binary(token.AND, count, intConst(tInt, 1))
	}
	return convert(count, tInt32)
}

func width(t *ctype) string { return strconv.FormatInt(8*t.size, 10) }
