package machine

import (
	"strings"

	"github.com/kerngen/kerngen/internal/ir"
)

// At returns the value at a path of argument numbers from v, such as "1.0".
func At(v *ir.Value, path string) *ir.Value {
	for i := 0; i < len(path); i += 2 {
		v = v.Args[path[i]-'0']
	}
	return v
}

// OpAt returns the condition that the value at a path has some Op.
func OpAt(path string, op ir.Op) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return At(v, path).Op == op }
}

// ZeroAt returns the condition that the value at a path is zero.
func ZeroAt(path string) func(*ir.Value) bool {
	return func(v *ir.Value) bool { return At(v, path).Is(0) }
}

// ImmIs returns the condition that a value has some Imm.
func ImmIs(imm int64) func(*ir.Value) bool { return func(v *ir.Value) bool { return v.Imm == imm } }

// FromInteger reports whether the argument of v is in an integer register.
func FromInteger(v *ir.Value) bool { return v.Args[0].Type.Lanes == 0 }

// Spell fills in the braces of a row's text. "{A|B}" is A for a signed kind and otherwise B; other gives the rest.
func Spell(text string, k ir.Kind, other func(name string) string) string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return text
	}
	name, after, _ := strings.Cut(rest, "}")
	word, unsigned, isChoice := strings.Cut(name, "|")
	if !isChoice {
		word = other(name)
	} else if !k.IsSigned() {
		word = unsigned
	}
	return before + word + Spell(after, k, other)
}
