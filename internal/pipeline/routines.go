package pipeline

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/planner"
	"github.com/kerngen/kerngen/internal/target"
)

// routines compiles a loop for each of the kernel's variants.
func (k *Kernel) routines(o *Outcome, pl *planner.Planner) *unit.Loop {
	o.Fast = k.newLoop(o, pl.Nest.Site)
	o.Fast.Nest, o.Fast.Routines = pl.Nest, map[plan.Plan]*unit.Routine{}
	made := map[*planner.Routine]*unit.Routine{}
	for _, p := range k.Variants {
		if p.ISA == plan.Go && p.Chains == 0 && !k.Options.Reproducible && !o.Site.LooksAhead && !pl.SuitsGo() {
			continue
		}
		own := k.narrowest(p, pl)
		if target.Machines[p.ISA] != nil && p.Chains == 0 && !k.insists(pl) && !pl.Pays(own) {
			continue
		}
		a := pl.Choose(own)
		if made[a] == nil {
			made[a] = k.routine(o, a)
		}
		o.Fast.Routines[p] = made[a]
	}
	return o.Fast
}

// narrowest returns the plan whose code a variant takes. Wider registers do nothing for scalar code.
func (k *Kernel) narrowest(p plan.Plan, pl *planner.Planner) plan.Plan {
	narrow := p
	narrow.ISA = plan.AVX2
	if p.ISA.Base() == plan.AVX512 && pl.IsScalarOn(p) && slices.Contains(k.Variants, narrow) {
		return narrow
	}
	return p
}

func (k *Kernel) routine(o *Outcome, a *planner.Routine) *unit.Routine {
	shown := a.Plan
	if a.Code == nil {
		shown.Align = ""
	}
	if shown.Rows == 1 {
		shown.Rows = 0
	}
	suffix := strings.ReplaceAll(shown.String(), "-", "_")
	name := fmt.Sprintf("kerngen_%s_%d%s_%s", k.Name, o.Loop.Number, o.TypeName, suffix)
	if o.Site.LooksAhead {
		name += "_ahead"
	} else if o.Version.Name != "" {
		name += "_" + o.Version.Name
	}
	r := &unit.Routine{Name: name, Plan: a.Plan, Loop: o.Fast, Vector: a.Vector}
	for _, loop := range a.Loops {
		r.Notes = append(r.Notes, fmt.Sprintf("line %d in %s", k.Package.Fset.Position(loop.Source.Pos).Line, loop))
	}
	if a.Scalar {
		r.Notes = []string{fmt.Sprintf("scalar code, unrolled by %d", a.Plan.Rows*a.Plan.Chains)}
	}
	if a.Code != nil {
		r.Machine = &machine.Function{Code: a.Code, Signature: o.Fast.Nest.Signature(),
			Target: target.Machines[a.Plan.ISA], Name: name, Notes: r.Notes, Source: k.sourceLine}
	}
	return r
}

// sourceLine returns a line of the user's code, fit to be a comment in assembly.
func (k *Kernel) sourceLine(pos token.Pos) string {
	for _, f := range k.Package.Files {
		if f.Syntax.FileStart <= pos && pos < f.Syntax.FileEnd {
			file := k.Package.Fset.File(pos)
			start := file.Offset(file.LineStart(file.PositionFor(pos, false).Line))
			line, _, _ := strings.Cut(string(f.Src[start:]), "\n")
			return strings.TrimRight(strings.Join(strings.Fields(line), " "), `\`)
		}
	}
	return ""
}
