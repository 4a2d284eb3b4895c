// Package explain prints optimisation remarks: what became of each loop of a
// compiled package, or why it stays Go. It only reads what the pipeline left.
package explain

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"io"
	"strings"

	"github.com/kerngen/kerngen/internal/analysis"
	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/form"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/machine"
	"github.com/kerngen/kerngen/internal/pipeline"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/target"
)

// Options choose the listings that follow the remarks on a loop.
type Options struct{ IR, Asm bool }

// explainer collects the remarks on one kernel after another.
type explainer struct {
	bytes.Buffer
	*pipeline.Kernel
	show Options
}

// Write writes the remarks on every kernel of a package.
func Write(w io.Writer, pkg *pipeline.Package, show Options) error {
	e := &explainer{show: show}
	for _, e.Kernel = range pkg.Kernels {
		e.line(0, "%s: %s becomes %s", e.position(e.Marked.Decl.Name.Pos()), e.Source, e.Name)
		for _, o := range e.Outcomes {
			for _, version := range o.WithVersions() {
				if err := e.outcome(version); err != nil {
					return err
				}
			}
			e.threads(o)
			e.launch(o)
		}
	}
	_, err := e.WriteTo(w)
	return err
}

func (e *explainer) position(pos token.Pos) token.Position { return e.Package.Fset.Position(pos) }

func (e *explainer) line(indent int, format string, args ...any) {
	for line := range strings.Lines(fmt.Sprintf(format, args...)) {
		e.WriteString(strings.Repeat("  ", indent) + strings.TrimSuffix(line, "\n") + "\n")
	}
}

func (e *explainer) outcome(o *pipeline.Outcome) error {
	title := fmt.Sprintf("loop %d, line %d", o.Loop.Number, e.position(o.Loop.Pos).Line)
	if o.InHelper {
		title = fmt.Sprintf("loop %d, in a helper at %s", o.Loop.Number, e.position(o.Loop.Pos))
	}
	if o.TypeName != "" {
		title += ", for " + o.TypeName
	}
	if o.Version.When != "" {
		title += ", when " + o.Version.When
	}
	switch {
	case o.Fast == nil && o.Backup:
		e.line(1, "%s: compiled as part of the loop around it", title)
		return nil
	case o.Refusal != nil:
		e.line(1, "%s: stays Go\n  %s: %s", title, e.position(o.Refusal.Pos), o.Refusal.Reason)
		return nil
	case o.Backup:
		title += ", when the guard of the loop around it fails"
	}
	nest := o.Fast.Nest
	became := "vectorised"
	if nest.Scalar {
		became = "scalar assembly"
	}
	e.line(1, "%s: %s, for counts from %d; modelled at %.1f times plain Go", title, became, nest.MinLen, o.Gain)
	e.list("transformed", nest.Notes)
	e.list("guards", nest.Guards)
	e.loops(nest)
	for _, p := range e.Variants {
		e.variant(p, o.Fast.Routines[p])
	}
	if e.show.IR {
		e.line(2, "translated: %sdriver: %sbody: %s", o.Site.Func, nest.Driver, nest.Body)
	}
	for _, r := range e.Routines(func(plan.ISA) bool { return true }) {
		if r.Loop == o.Fast {
			if err := e.stages(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *explainer) list(title string, items []string) {
	if len(items) > 0 {
		e.line(2, "%s: %s", title, strings.Join(items, "; "))
	}
}

// loops gives the intensity of each innermost loop, and names those that run scalar.
func (e *explainer) loops(nest *form.Nest) {
	body := nest.Body
	if stop := body.Root().Body.Find(func(v *ir.Value) bool { return v.Op == ir.OpStop }); stop != nil {
		e.line(2, "an iteration that exits, panics or has an argument out of range is left to the plain loop")
	}
	for _, loop := range body.Root().Block.Loops() {
		if loop.Body.Has(ir.OpLoop) || loop != body.Root() && !loop.In(body.Root()) {
			continue
		}
		in, line := analysis.IntensityOf(loop), e.position(loop.Pos).Line
		text := fmt.Sprintf("line %d: %d flops and %d bytes an iteration", line, in.Flops, in.Bytes)
		if in.Bytes > 0 {
			text += fmt.Sprintf(", arithmetic intensity %.3g", float64(in.Flops)/float64(in.Bytes))
		}
		switch why := nest.Serial[loop.Pos]; {
		case loop.InLanes():
		case why != nil:
			text += fmt.Sprintf("; scalar, for line %d: %s", e.position(cmp.Or(why.Pos, loop.Pos)).Line, why.Reason)
		default:
			text += "; scalar, which the model finds faster than lanes"
		}
		e.line(2, "%s", text)
	}
}

func (e *explainer) variant(p plan.Plan, r *unit.Routine) {
	switch {
	case r == nil:
		e.line(2, "%s: the plain loop, which is expected to be as fast", p)
	case r.Machine != nil:
		e.line(2, "%s: %s; %d spills", p, strings.Join(r.Notes, "; "), r.Machine.Spills)
	default:
		e.line(2, "%s: %s", p, strings.Join(r.Notes, "; "))
	}
}

func (e *explainer) stages(r *unit.Routine) error {
	if e.show.IR {
		e.line(2, "%s: %s", r.Plan, r.Vector)
	}
	for _, platform := range plan.Platforms {
		if e.show.Asm && r.Machine != nil && platform.Has(r.Plan.ISA) {
			text, _, err := target.Assemblers[platform.Name]([]*machine.Function{r.Machine})
			if err != nil {
				return err
			}
			e.line(2, "%s", text)
		}
	}
	return nil
}
