package gen

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/diag"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/front"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/nest"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/target"
)

// matrixChains are the chain counts of variants=all.
var matrixChains = []int{1, 2, 4, 8}

// kernel is a marked function on its way through the compiler.
type kernel struct {
	*unit.Kernel
	pkg      *source.Package
	source   *source.Kernel
	front    *front.Kernel
	outcomes []*outcome
}

// outcome is what became of one loop in one instantiation.
type outcome struct {
	loop     *front.Loop
	typeName string
	typeArg  types.Type
	inHelper bool
	backup   bool // a loop around it has a fast path
	site     *form.Site
	planner  *planner
	refusal  *diag.Refusal
	gain     float64 // modelled, over scalar code
	unit     *unit.Loop
	threads  sharing
	gpu      launching
}

func (k *kernel) newLoop(o *outcome, site *form.Site) *unit.Loop {
	return &unit.Loop{Number: o.loop.Number, Pos: o.loop.Pos, TypeName: o.typeName, TypeKind: k.front.InstanceKind(o.typeArg),
		TypeParam: k.front.TypeParam(o.loop), Site: site, Backup: o.backup}
}

// variantsFor lists the plans that options ask for, and how many of them are for the dispatcher.
func variantsFor(o plan.Options) (plans []plan.Plan, defaults int) {
	var isas []plan.ISA
	for _, isa := range plan.ISAs {
		asked := slices.ContainsFunc(o.ISAs, func(named plan.ISA) bool { return named.Base() == isa.Base() })
		if asked || len(o.ISAs) == 0 && (o.AllVariants || !isa.IsC()) || isa == plan.Go {
			isas = append(isas, isa)
		}
	}
	add := func(isa plan.ISA, chains int, align plan.Align) {
		p := plan.Plan{ISA: isa, Rows: o.Rows, Chains: cmp.Or(o.Chains, chains)}
		if target.Machines[isa] != nil {
			p.Align, p.Tail, p.Prefetch, p.Stream = cmp.Or(o.Align, align), o.Tail, o.Prefetch, o.Stream
		}
		if !slices.Contains(plans, p) {
			plans = append(plans, p)
		}
	}
	for _, isa := range isas {
		add(isa, 0, "")
	}
	if defaults = len(plans); !o.AllVariants {
		return plans, defaults
	}
	for _, isa := range isas {
		for _, chains := range matrixChains {
			for _, align := range plan.Aligns {
				add(isa, chains, align)
			}
		}
	}
	return plans, defaults
}

// translate reads every loop. It is the part that shares the file's imports, so kernels take turns.
func (k *kernel) translate() error {
	unfused, err := k.front.Unfused()
	if err != nil {
		return err
	}
	k.Kernel = &unit.Kernel{Name: k.source.Name, Source: k.source.Decl.Name.Name, Options: k.source.Options,
		Doc: k.source.Decl.Doc.Text(), Signature: k.front.Signature(), Copy: k.front.Copy, Unfused: unfused}
	k.Variants, k.Defaults = variantsFor(k.Options)
	if len(k.front.Loops) == 0 {
		return k.pkg.Errorf(k.source.Decl.Name.Pos(), "%s has no loop to vectorise, of its own or in a helper; mark the function that holds the loop", k.Source)
	}
	var visit func(loops []*front.Loop, typeName string, typeArg types.Type)
	visit = func(loops []*front.Loop, typeName string, typeArg types.Type) {
		for _, loop := range loops {
			o := &outcome{loop: loop, typeName: typeName, typeArg: typeArg, inHelper: k.front.InHelper(loop)}
			o.refusal = diag.Catch(func() { o.site = k.front.Translate(loop, typeArg, k.Options) })
			k.outcomes = append(k.outcomes, o)
			visit(loop.Inner, typeName, typeArg)
		}
	}
	for i, typeArg := range k.source.TypeArgs {
		visit(k.front.Loops, k.Options.Types[i], typeArg)
	}
	if len(k.source.TypeArgs) == 0 {
		visit(k.front.Loops, "", nil)
	}
	return nil
}

// compile gives a fast path to each loop that can have one. A loop inside one
// that has is compiled too, for the calls on which the outer guard fails.
func (k *kernel) compile() {
	var accepted []*outcome
	for _, o := range slices.Clone(k.outcomes) {
		if !k.front.Runs(o.loop, loopsOf(accepted, o.typeName)) {
			k.outcomes = slices.DeleteFunc(k.outcomes, func(other *outcome) bool { return other == o })
			continue
		}
		if o.refusal == nil {
			o.refusal = diag.Catch(func() { o.planner = chooseNest(nest.Candidates(o.site, k.Options), k.Options) })
		}
		o.backup = slices.ContainsFunc(loopsOf(accepted, o.typeName), func(outer *front.Loop) bool { return outer.Holds(o.loop) })
		if o.refusal != nil {
			continue
		}
		o.gain = o.planner.scalarCycles() / o.planner.search(plan.Plan{ISA: reference}).cycles
		if o.backup && o.gain < backupGain {
			continue
		}
		accepted = append(accepted, o)
		k.Loops = append(k.Loops, k.routines(o))
		k.Fuses = k.Fuses || k.fuses(o)
	}
	k.Short = k.short(accepted)
	has := func(p plan.Plan) bool {
		return slices.ContainsFunc(k.Loops, func(loop *unit.Loop) bool { return loop.Routines[p] != nil && loop.Routines[p].Plan.ISA == p.ISA })
	}
	k.Defaults = len(slices.DeleteFunc(slices.Clone(k.Variants[:k.Defaults]), func(p plan.Plan) bool { return !has(p) }))
	k.Variants = slices.DeleteFunc(k.Variants, func(p plan.Plan) bool { return !has(p) })
	// Unrolled Go gains only by overlapping chains. For a plain map it is listed, but the source serves.
	overlaps := func(loop *unit.Loop) bool {
		root := loop.Nest.Body.Root().Body
		return len(root.Params) > 1 || root.Has(ir.OpLoop)
	}
	if k.Defaults > 0 && k.Variants[k.Defaults-1] == (plan.Plan{ISA: plan.Go}) && !k.Options.Reproducible && !slices.ContainsFunc(k.Loops, overlaps) {
		k.Defaults--
	}
	if k.Options.Parallel {
		k.share()
	}
	if k.Options.GPU {
		k.launch()
	}
}

// loopsOf returns the loops of one instantiation among some outcomes.
func loopsOf(outcomes []*outcome, typeName string) (loops []*front.Loop) {
	for _, o := range outcomes {
		if o.typeName == typeName {
			loops = append(loops, o.loop)
		}
	}
	return loops
}

// fuses reports whether the Go compiler may fuse a product in a loop.
func (k *kernel) fuses(o *outcome) bool {
	return o.site.Func.Body.Find((*ir.Value).Fusable) != nil || k.fusesFromOutside(o)
}

// fusesFromOutside reports whether the Go compiler may fuse into a loop a product that is not in its body.
func (k *kernel) fusesFromOutside(o *outcome) bool {
	isSum := func(v *ir.Value) bool { return v.Kind().IsFloat() && (v.Op == ir.OpAdd || v.Op == ir.OpSub) }
	return !k.Options.Reproducible && o.site.Func.Body.Find(isSum) != nil && k.front.HasBareProduct(o.loop)
}

// short returns the condition for sending a call to the plain function, if all loops run over one length.
func (k *kernel) short(accepted []*outcome) string {
	measure, least := "", math.MaxInt
	for _, o := range accepted {
		own := k.front.Measure(o.loop)
		if own == "" || o.loop.Depth > 1 || measure != "" && own != measure {
			return ""
		}
		measure, least = own, min(least, o.unit.Nest.MinLen)
	}
	if measure == "" || least <= 2 {
		return ""
	}
	return fmt.Sprintf("%s < %d", measure, least)
}

// backupGain is the modelled gain that earns a fast path for a loop that seldom needs one.
const backupGain = 1.5

func (k *kernel) routines(o *outcome) *unit.Loop {
	o.unit = k.newLoop(o, o.planner.nest.Site)
	o.unit.Nest, o.unit.Routines = o.planner.nest, map[plan.Plan]*unit.Routine{}
	made := map[*attempt]*unit.Routine{}
	for _, p := range k.Variants {
		if p.ISA == plan.Go && p.Chains == 0 && !k.Options.Reproducible && !o.site.LooksAhead && !suitsGo(o.unit.Nest) {
			continue
		}
		a := o.planner.choose(p)
		if made[a] == nil {
			made[a] = k.routine(o, a)
		}
		o.unit.Routines[p] = made[a]
	}
	return o.unit
}

func (k *kernel) routine(o *outcome, a *attempt) *unit.Routine {
	shown := a.plan
	if a.code == nil {
		shown.Align = ""
	}
	if shown.Rows == 1 {
		shown.Rows = 0
	}
	name := fmt.Sprintf("kerngen_%s_%d%s_%s", k.Name, o.loop.Number, o.typeName, strings.ReplaceAll(shown.String(), "-", "_"))
	if o.site.LooksAhead {
		name += "_ahead"
	}
	r := &unit.Routine{Name: name, Plan: a.plan, Loop: o.unit, Vector: a.vector}
	for _, loop := range a.loops {
		r.Notes = append(r.Notes, fmt.Sprintf("line %d in %s", k.pkg.Fset.Position(loop.Source.Pos).Line, loop))
	}
	if a.code != nil {
		r.Machine = &machine.Function{Code: a.code, Signature: o.unit.Nest.Signature(), Target: target.Machines[a.plan.ISA], Name: name, Notes: r.Notes, Source: k.sourceLine}
	}
	return r
}

// sourceLine returns a line of the user's code, fit to be a comment in assembly.
func (k *kernel) sourceLine(pos token.Pos) string {
	for _, f := range k.pkg.Files {
		if f.Syntax.FileStart <= pos && pos < f.Syntax.FileEnd {
			file := k.pkg.Fset.File(pos)
			line, _, _ := strings.Cut(string(f.Src[file.Offset(file.LineStart(file.PositionFor(pos, false).Line)):]), "\n")
			return strings.TrimRight(strings.Join(strings.Fields(line), " "), `\`)
		}
	}
	return ""
}

// refusal returns the error for an instantiation in which no loop can be vectorised.
func (k *kernel) refusal() error {
	for _, first := range k.outcomes {
		own := slices.DeleteFunc(slices.Clone(k.outcomes), func(o *outcome) bool { return o.typeName != first.typeName })
		if slices.ContainsFunc(own, func(o *outcome) bool { return isNoFault(o.refusal) || k.onlyOrderForbids(o) }) {
			continue
		}
		// The first innermost loop has the most particular reason.
		o := own[slices.IndexFunc(own, func(o *outcome) bool { return len(o.loop.Inner) == 0 })]
		return k.pkg.Errorf(cmp.Or(o.refusal.Pos, o.loop.Pos), "cannot vectorise %s: %s", k.Source, o.refusal.Reason)
	}
	return nil
}

// onlyOrderForbids reports whether a refused loop would be vectorised but for
// exact or reproducible, which keep such a loop as it is without refusing it.
func (k *kernel) onlyOrderForbids(o *outcome) bool {
	free := k.Options
	free.Exact, free.Reproducible = false, false
	return (k.Options.Exact || k.Options.Reproducible) &&
		isNoFault(diag.Catch(func() { nest.Candidates(k.front.Translate(o.loop, o.typeArg, free), free) }))
}

// isNoFault reports whether a loop was taken, or only kept in order.
func isNoFault(r *diag.Refusal) bool {
	return r == nil || r.InOrder
}
