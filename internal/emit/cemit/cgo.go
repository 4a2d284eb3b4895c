package cemit

import (
	_ "embed"
	"fmt"
	"go/format"
	"path"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/ir"
	"github.com/kerngen/kerngen/internal/plan"
)

var (
	//go:embed dialects/common.h
	commonHeader string
	//go:embed dialects/cgo.h
	cgoHeader string
)

// cgoFeatures are those that the target attribute in cgo.h lets the compiler use on amd64.
var cgoFeatures = []string{"X86.HasAVX2", "X86.HasFMA", "X86.HasPOPCNT"}

const cgoFile = `%spackage %s

/*
#cgo CFLAGS: -O3 -fno-strict-aliasing
#cgo LDFLAGS: -lm
#include "kerngen.h"
%s*/
import "C"

import "unsafe"
%s`

// Cgo returns the files of the cgo subpackage for a source file's kernels, by
// name, and fills in the features of their routines.
func Cgo(f *unit.File) (map[string][]byte, error) {
	routines := f.Routines(plan.ISA.IsC)
	if len(routines) == 0 {
		return nil, nil
	}
	p := newPrinter()
	var wrappers strings.Builder
	for _, r := range routines {
		r.Features = cgoFeatures
		p.routine(r)
		wrappers.WriteString(wrapper(r))
	}
	hasVectors := func(p plan.Platform) bool { return p.Has(plan.CVector) }
	platform := plan.Platforms[slices.IndexFunc(plan.Platforms, hasVectors)]
	text := fmt.Sprintf(cgoFile, f.Header(platform.Constraint), generated.CgoDir, &p.text, &wrappers)
	if !strings.Contains(wrappers.String(), "unsafe.Pointer") {
		text = strings.Replace(text, `import "unsafe"`, "", 1)
	}
	formatted, err := format.Source([]byte(text))
	return map[string][]byte{
		path.Join(generated.CgoDir, f.Prefix+".go"): formatted,
		path.Join(generated.CgoDir, "kerngen.h"): []byte(generated.Header + "\n\n" +
			cgoHeader + "\n" + commonHeader),
	}, err
}

// routine writes a function that returns its results in a struct.
func (p *printer) routine(r *unit.Routine) {
	name, sig := identifier(r.Name), r.Loop.Nest.Signature()
	var params, fields []string
	for i, in := range r.Vector.Inputs {
		p.names[in] = identifier(sig.Names[i])
		params = append(params, held(in.Type)+" "+p.names[in])
	}
	for i, k := range sig.Results {
		// The dialect's types are unaligned, and cgo hides a field that is.
		fields = append(fields, fmt.Sprintf("_Alignas(8) %s %s;", held(ir.Scalar(k)), sig.ResultName(i)))
	}
	p.count = 0
	p.line("\n// Loop %d as %s: %s.", r.Loop.Number, r.Plan.ISA, strings.Join(r.Notes, "; "))
	p.line("#cgo noescape %s\n#cgo nocallback %[1]s", name)
	p.line("typedef struct { %s } %s_results;", strings.Join(fields, " "), name)
	p.line("%s %s_results %[2]s(%s) {", strings.ToUpper(string(r.Plan.ISA)), name, strings.Join(params, ", "))
	p.block(r.Vector.Body)
	p.line("return (%s_results){%s};", name, strings.Join(p.lanes(r.Vector.Body.Last().Args, ""), ", "))
	p.line("}")
}

// wrapper passes pointers as char*, which spares them cgo's run-time check.
func wrapper(r *unit.Routine) string {
	sig := r.Loop.Nest.Signature()
	var args, results []string
	for i, k := range sig.Params {
		args = append(args, fmt.Sprintf("C.%s(%s)", held(ir.Scalar(k)), sig.Names[i]))
	}
	for i, k := range sig.Results {
		results = append(results, fmt.Sprintf("%s(r.%s)", k.GoType(), sig.ResultName(i)))
	}
	text := fmt.Sprintf("\n// %s calls the C function of the same name.\nfunc %[1]s%s {\nr := C.%s(%s)\nreturn %s\n}\n",
		r.Exported(), sig.Declaration(), identifier(r.Name), strings.Join(args, ", "), strings.Join(results, ", "))
	return strings.ReplaceAll(text, ir.Ptr.GoType(), "unsafe.Pointer")
}
