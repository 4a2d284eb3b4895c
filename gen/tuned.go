package gen

import (
	"crypto/sha256"
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"time"

	"github.com/kerngen/kerngen/internal/emit/unit"
	"github.com/kerngen/kerngen/internal/plan"
	"github.com/kerngen/kerngen/internal/source"
	"github.com/kerngen/kerngen/internal/tuning/tunefile"
)

func tuningPath(pkg *source.Package) string { return filepath.Join(pkg.Dir, tunefile.Name) }

// instanceName is "Dot", or "Dot[float32]" for an instantiation.
func instanceName(k *source.Kernel, typeName string) string {
	if typeName == "" {
		return k.Name
	}
	return k.Name + "[" + typeName + "]"
}

// typeNames lists a kernel's instantiations. One that is not generic has the single name "".
func typeNames(k *source.Kernel) []string {
	if len(k.TypeArgs) == 0 {
		return []string{""}
	}
	return k.Options.Types
}

// hashOf sums the tokens of a kernel and of all that it uses in its package, so
// that neither comments, layout nor a new release of kerngen make its tuning
// stale. Stored files depend on this definition.
func hashOf(pkg *source.Package, k *source.Kernel) string {
	var decls []string
	for _, d := range pkg.Needs([]*source.Kernel{k}) {
		offset := pkg.Fset.File(d.Node.Pos()).Offset
		text := d.File.Src[offset(d.Node.Pos()):offset(d.Node.End())]
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
		var tokens []byte
		for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
			if tok != token.SEMICOLON && tok != token.COMMA {
				tokens = fmt.Appendln(tokens, tok, literal)
			}
		}
		decls = append(decls, string(tokens))
	}
	slices.Sort(decls)
	sum := sha256.Sum256(fmt.Append(nil, decls, k.Options.Exact, k.Options.Reproducible))
	return fmt.Sprintf("%x", sum[:8])
}

// withTuning reads a package's tuning file, and returns the step that gives each kernel its size ranges.
func (cfg Config) withTuning(pkg *source.Package) (func(*kernel), error) {
	entries, err := tunefile.Load(tuningPath(pkg))
	return func(k *kernel) {
		for _, typeName := range typeNames(k.source) {
			for _, e := range entries {
				if e.Kernel != instanceName(k.source, typeName) {
					continue
				}
				if problem := k.adopt(typeName, e); problem != "" && cfg.Log != nil {
					_, _ = fmt.Fprintf(cfg.Log, "%s: ignoring the stale tuning of %s for %q: %s; run kerngen tune there again\n",
						cfg.source().Rel(tuningPath(pkg)), e.Kernel, e.CPU, problem)
				}
			}
		}
	}, err
}

// adopt adds an entry's ranges, variants and threshold to the kernel, or says why they no longer apply.
func (k *kernel) adopt(typeName string, e tunefile.Entry) (problem string) {
	if e.Hash != hashOf(k.pkg, k.source) {
		return "the kernel has changed"
	}
	var ranges []unit.Range
	for _, r := range e.Ranges {
		p, _ := plan.Parse(r.Variant) // reading checked it; the plain loop is the zero plan
		if r.Variant != tunefile.Plain && !k.allows(p) {
			return "the kernel's options rule out " + r.Variant
		}
		ranges = append(ranges, unit.Range{From: r.From, Plan: p})
	}
	for _, r := range ranges {
		k.addVariant(r.Plan)
	}
	if k.Tunings == nil {
		k.Tunings = map[string]unit.Tuning{}
	}
	if k.Tunings[typeName] == nil {
		k.Tunings[typeName] = unit.Tuning{}
	}
	k.Tunings[typeName][e.CPU] = ranges
	if e.Threshold > 0 && k.Options.Threshold == 0 {
		if k.Thresholds == nil {
			k.Thresholds = map[string]time.Duration{}
		}
		// Instantiations share one, and only too low a threshold makes threads lose.
		k.Thresholds[e.CPU] = max(k.Thresholds[e.CPU], e.Threshold)
	}
	return ""
}

func (k *kernel) addVariant(p plan.Plan) {
	if p.ISA != "" && !slices.Contains(k.Variants, p) {
		k.Variants = append(k.Variants, p)
	}
}

// allows reports whether a plan keeps every choice that the kernel's options fix.
func (k *kernel) allows(p plan.Plan) bool {
	return slices.ContainsFunc(k.Variants[:k.Defaults], func(fixed plan.Plan) bool {
		return fixed.ISA == p.ISA && keeps(fixed.Chains, p.Chains) && keeps(fixed.Rows, p.Rows) && keeps(fixed.Align, p.Align) &&
			keeps(fixed.Tail, p.Tail) && keeps(fixed.Prefetch, p.Prefetch) && keeps(fixed.Stream, p.Stream)
	})
}

func keeps[T comparable](fixed, chosen T) bool { return fixed == *new(T) || fixed == chosen }
