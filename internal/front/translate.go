package front

import (
	"go/ast"
	"go/types"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/opt"
	"github.com/kerngen/kerngen/internal/plan"
)

// Limits on one loop with its helpers inlined.
const (
	maxValues      = 40000
	maxInlineDepth = 32
	maxLoopDepth   = 8
	maxLeaves      = 256 // numbers in one struct or array value
)

// Translate returns the IR of a loop. typeArg instantiates a generic kernel.
// It calls diag.Refuse on what the IR cannot express.
func (k *Kernel) Translate(loop *Loop, typeArg types.Type, options plan.Options) *form.Site {
	k.checkHelper(loop, options.Reproducible)
	site, offered := k.translate(loop, typeArg, options, rollNone)
	for _, rolls := range []rolling{rollAll, rollOuter} {
		if offered[rolls] {
			// The first form serves alone if this one is refused.
			_ = diag.Catch(func() {
				rolled, _ := k.translate(loop, typeArg, options, rolls)
				site.Rolled = append(site.Rolled, rolled)
			})
		}
	}
	return site
}

func (k *Kernel) translate(
	loop *Loop, typeArg types.Type, options plan.Options, rolls rolling,
) (site *form.Site, offered map[rolling]bool) {
	t := newTranslator(k.pkg.Info, k.decls)
	t.outer = &outer{Kernel: k, loop: loop, inputs: map[string]*ir.Value{},
		origins: map[*ir.Value]place{}, capacities: map[*ir.Value]string{}}
	t.exact, t.fuses, t.rolls, t.used = options.Exact, !options.Reproducible, rolls, loop.used
	if typeArg != nil {
		t.typeArgs[loop.in.typeParam] = typeArg
		if k.isOpaque(loop.in.typeParam) {
			t.outer.need("kerngenSameType[%s, %s]()", k.TypeParam(loop), t.typeArgText())
		}
	}
	site = t.root(loop)
	expandMath(site, options.Exact, options.Reproducible)
	return site, t.offered
}

// translator turns statements into predicated IR.
type translator struct {
	*opt.Builder
	*frame
	info      *types.Info
	decls     map[*types.Func]*ast.FuncDecl
	outer     *outer // nil within the math library
	used      *usage
	typeArgs  map[*types.TypeParam]types.Type
	calls     []*ast.FuncDecl // being inlined
	inlined   int             // calls so far; they count as operations, since shared values do not show their cost
	exact     bool
	fuses     bool
	rolls     rolling
	offered   map[rolling]bool // that would keep a loop that has been written out
	stores    int              // so far
	unordered bool             // the statement has made a load that Go need not make before its calls
}

func newTranslator(info *types.Info, decls map[*types.Func]*ast.FuncDecl) *translator {
	t := &translator{Builder: opt.NewBuilder(), info: info, decls: decls,
		offered: map[rolling]bool{}, typeArgs: map[*types.TypeParam]types.Type{}}
	t.frame, t.used = newFrame(t.True(), t.True()), newUsage()
	return t
}

// at records the syntax being translated, and enforces the size limit.
func (t *translator) at(n ast.Node) {
	if t.outer == nil {
		return
	}
	t.Pos = n.Pos()
	if t.Size()+t.inlined > maxValues {
		diag.Refuse(t.outer.loop.Pos, "the loop has over %d operations with its helpers inlined; split it", maxValues)
	}
}
