package front

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"math"
	"slices"
	"sync"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/vmath"
)

// library is the vector math library, ready to inline from.
type library struct {
	info  *types.Info
	decls map[*types.Func]*ast.FuncDecl
	named map[string]*ast.FuncDecl
}

// loadLibrary panics on a fault, since the source is part of this program.
var loadLibrary = sync.OnceValue(func() *library {
	lib := &library{decls: map[*types.Func]*ast.FuncDecl{}, named: map[string]*ast.FuncDecl{}, info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
		Uses: map[*ast.Ident]types.Object{},
	}}
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range must(fs.Glob(vmath.Source(), "*")) {
		text := must(fs.ReadFile(vmath.Source(), name))
		files = append(files, must(parser.ParseFile(fset, name, text, parser.SkipObjectResolution)))
	}
	must(new(types.Config).Check("vmath", fset, files, lib.info))
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				lib.decls[lib.info.Defs[decl.Name].(*types.Func)], lib.named[decl.Name.Name] = decl, decl
			}
		}
	}
	return lib
})

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// The largest exponents that are multiplied out. A whole one rounds as package math
// does. The others take a root in another way, and must keep their error small, as must float32.
const (
	maxWholePower  = 16
	maxSinglePower = 4
	maxHalfPower   = 3.5
)

// smallPower returns math.Pow(x, y) for a small multiple of one half, or nil.
// It squares and multiplies in the order that package math does.
func (t *translator) smallPower(x *ir.Value, y float64) *ir.Value {
	whole, fraction := math.Modf(math.Abs(y))
	if fraction != 0 && (fraction != 0.5 || y > maxHalfPower) || y < -1 || y > maxWholePower {
		return nil
	}
	if x.Kind() == ir.F32 && y > maxSinglePower {
		return t.Convert(ir.F32, t.smallPower(t.Convert(ir.F64, x), y))
	}
	if x.Kind() == ir.F32 && y == 3 {
		// This square has been rounded up, by just enough to make a finite cube overflow.
		const critical, below = 0x1.428a3p85, 0x1.428a2ep85
		square := t.Op(ir.OpMul, x, x)
		isCritical := t.Op(ir.OpEq, square, t.Float(x.Type, critical))
		return t.Op(ir.OpMul, x, t.Op(ir.OpSelect, isCritical, t.Float(x.Type, below), square))
	}
	power := t.Float(x.Type, 1)
	if fraction != 0 {
		// Unlike its square root, these powers of -0 and of -Inf are positive.
		size := t.Op(ir.OpAbs, x)
		power = t.Op(ir.OpSqrt, t.Op(ir.OpSelect, t.Op(ir.OpEq, x, t.Float(x.Type, math.Inf(-1))), size, x))
		power, x = t.Op(ir.OpAbs, power), size
	}
	for n := int(whole); n > 0; n, x = n/2, t.Op(ir.OpMul, x, x) {
		if n%2 == 1 {
			power = t.Op(ir.OpMul, power, x)
		}
	}
	if y < 0 {
		return t.Op(ir.OpDiv, t.Float(x.Type, 1), power)
	}
	return power
}

// angle is a use of an argument by a function. A sine and a cosine of one
// argument cost less together.
type angle struct {
	of *ir.Value
	by string
}

var sinCos = []string{"Sin", "Cos"}

// expandMath inlines the library in place of each OpMath that a loop computes.
// This waits until the function is whole, so that a call whose float64 result
// is never used leaves no trace. A call that the loop does not affect is left
// to package math, unless its bits must be the same on every machine.
func expandMath(site *form.Site, exact, reproducible bool) {
	f := site.Func
	angles := map[angle]bool{}
	for v := range f.Body.All() {
		if v.Op == ir.OpMath {
			angles[angle{v.Args[1], ir.MathNames[v.Imm]}] = true
		}
	}
	if len(angles) == 0 {
		return
	}
	lib, users := loadLibrary(), f.Users()
	t := newTranslator(lib.info, lib.decls)
	root := f.Root()
	r := opt.NewRewriter(f)
	t.Builder = r.Builder
	t.frame = newFrame(t.True(), t.True())
	var early []*ir.Value // stops of calls that were hoisted out of the loop
	r.Hook = func(v *ir.Value) *ir.Value {
		if v == root.Body.Values[0] {
			for _, unfit := range early {
				t.Effect(ir.OpStop, unfit)
			}
		}
		if v.Op != ir.OpMath {
			return nil
		}
		name, args := ir.MathNames[v.Imm], r.OfAll(v.Args)
		invariant := true
		for _, arg := range v.Args[1:] {
			invariant = invariant && !arg.In(root)
		}
		if invariant && !reproducible {
			args[0] = t.True()
			return t.Make(ir.Value{Op: ir.OpMath, Type: v.Type, Imm: v.Imm, Args: args})
		}
		if exact && name != "Round" {
			diag.Refuse(v.Pos, "exact needs the bits of math.%s itself", name)
		}
		site.Approximates = true
		if name == "Pow" && args[2].Op == ir.OpConst {
			if power := t.smallPower(args[1], v.Kind().Decode(args[2].Imm)); power != nil {
				return power
			}
		}
		var inputs []value
		for _, arg := range args[1:] {
			inputs = append(inputs, value{arg})
		}
		which := 0
		wanted := func(user *ir.Value) bool { return user.Op != ir.OpConvert || user.Kind() != ir.F32 }
		rough := name + "Rough"
		if lib.named[fmt.Sprint(rough, v.Kind().Bits())] != nil && !slices.ContainsFunc(users[v.ID], wanted) {
			name = rough // only a float32 is made of the result
		}
		if i := slices.Index(sinCos, name); i >= 0 && angles[angle{v.Args[1], sinCos[1-i]}] {
			name, which = "Sincos", i
		}
		results := t.inline(lib.named[fmt.Sprint(name, v.Kind().Bits())], inputs)
		if unfit := t.Op(ir.OpAnd, args[0], t.Op(ir.OpNot, results[len(results)-1][0])); v.In(root) {
			t.Effect(ir.OpStop, unfit)
		} else {
			early = append(early, unfit)
		}
		return results[which][0]
	}
	site.Func, site.Plain = r.Return(r.CopyBlock(f.Body)...), f
}
