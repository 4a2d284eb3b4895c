package kernel

import "fmt"

type class int

const (
	signed class = iota
	unsigned
	floating
	complexNumber
	boolean
)

// A scalar is a type that expressions can have.
type scalar struct {
	name  string
	class class
	width int // in bits
}

var (
	boolType    = &scalar{"bool", boolean, 8}
	intType     = &scalar{"int", signed, 64}
	int8Type    = &scalar{"int8", signed, 8}
	int16Type   = &scalar{"int16", signed, 16}
	int32Type   = &scalar{"int32", signed, 32}
	int64Type   = &scalar{"int64", signed, 64}
	byteType    = unsignedOfWidth[8]
	uint64Type  = unsignedOfWidth[64]
	float32Type = &scalar{"float32", floating, 32}
	float64Type = &scalar{"float64", floating, 64}

	unsignedOfWidth = map[int]*scalar{
		8: {"uint8", unsigned, 8}, 16: {"uint16", unsigned, 16},
		32: {"uint32", unsigned, 32}, 64: {"uint64", unsigned, 64},
	}
	floatOfWidth   = map[int]*scalar{32: float32Type, 64: float64Type}
	complexOfWidth = map[int]*scalar{64: {"complex64", complexNumber, 64}, 128: {"complex128", complexNumber, 128}}

	// integerTypes repeats the commonest ones.
	integerTypes = []*scalar{
		int8Type, int16Type, int32Type, int32Type, int64Type, intType, {"uint", unsigned, 64},
		byteType, byteType, unsignedOfWidth[16], unsignedOfWidth[32], uint64Type,
	}
)

func (t *scalar) isInteger() bool { return t.class == signed || t.class == unsigned }

// rounds reports whether the order of a sum or product can change its value.
func (t *scalar) rounds() bool { return t.class == floating || t.class == complexNumber }

// valueBits is the number of bits in an integer type's largest value.
func (t *scalar) valueBits() int {
	if t.class == signed {
		return t.width - 1
	}
	return t.width
}

// convert returns x as a value of type t. It must not be a float that becomes an integer.
func convert(t *scalar, x *node) *node {
	if x.typ == t {
		return x
	}
	return expression(t, "$T($0)", x)
}

// newPalette picks the few types that most of a kernel's values have.
func (g *generator) newPalette() {
	for range pick(g, 1, 1, 1, 2, 2, 3) {
		t := pick(g, pick(g, integerTypes...), pick(g, integerTypes...), pick(g, integerTypes...),
			float32Type, float64Type)
		if g.typeArguments == nil && g.chance(8) {
			t = g.genericType(t)
		} else if g.chance(8) {
			name := g.fresh(ownName + "_unit")
			g.declareOnce(name, fmt.Sprintf("type %s %s", name, t.name))
			t = &scalar{name, t.class, t.width}
		}
		g.palette = append(g.palette, t)
	}
}

func (g *generator) realType() *scalar { return pick(g, g.palette...) }

func (g *generator) anyType() *scalar {
	switch {
	case g.chance(3):
		return boolType
	case g.chance(3):
		return complexOfWidth[pick(g, 64, 128)]
	}
	return g.realType()
}

func (g *generator) integerType() *scalar {
	if t := g.realType(); t.isInteger() {
		return t
	}
	return pick(g, integerTypes...)
}

func (g *generator) narrowType() *scalar {
	return pick(g, byteType, byteType, int16Type, int16Type, int8Type, unsignedOfWidth[16])
}

func (g *generator) floatType() *scalar {
	if t := g.realType(); t.class == floating {
		return t
	}
	return pick(g, float32Type, float64Type)
}

// recordType declares a struct whose fields X and Y have type t.
func (g *generator) recordType(t *scalar) string {
	layouts := []string{"X, Y %[1]s", "X, Y, Z %[1]s", "X, Y, Z, W %[1]s", "X %[1]s; Tag uint8; Y %[1]s"}
	layout := g.Number % len(layouts) // one for the kernel, so that its slices can overlap
	name := ownName + "_record_" + t.name
	g.declareOnce(name, "type "+name+" struct{ "+fmt.Sprintf(layouts[layout], t.name)+" }")
	return name
}
