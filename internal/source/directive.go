package source

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
	"github.com/kerngen/kerngen/internal/plan"
)

// Directive marks a function as a kernel.
const Directive = "//kerngen:kernel"

var (
	word = regexp.MustCompile(`\S+`)
	// nearDirective matches what was probably meant as a directive. Any other
	// //kerngen: word matches, but prose that starts with "kerngen:" does not.
	nearDirective = regexp.MustCompile(`(?i)^(//kerngen:|//kerngen\s+kernel\b|` +
		`//\s*ker[a-z]*gen\s*:\s*kernel(\s*$|\s+(\w+=|exact|reproducible))|/\*\s*kerngen:kernel)`)
)

func isDirective(c *ast.Comment) bool { return word.FindString(c.Text) == Directive }

// findKernels fills in p.Kernels, but for their types.
func (p *Package) findKernels(cfg Config) error {
	var errs []error
	for _, f := range p.Files {
		documented := map[*ast.CommentGroup]*ast.FuncDecl{}
		for _, decl := range f.Syntax.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				documented[fn.Doc] = fn
			}
		}
		for _, group := range f.Syntax.Comments {
			for _, c := range group.List {
				if isDirective(c) {
					errs = append(errs, p.addKernel(f, documented[group], c, cfg))
				} else if nearDirective.MatchString(c.Text) {
					errs = append(errs,
						p.Errorf(c.Pos(), "unknown directive; write %s, then any options after a space", Directive))
				}
			}
		}
	}
	for _, f := range p.Others {
		if c := f.firstDirective(); c != nil && f.isTest() {
			errs = append(errs, p.Errorf(c.Pos(), "a kernel cannot be in a test file; move it to an ordinary file"))
		}
	}
	return errors.Join(errs...)
}

// ExcludedKernelFiles returns the files with kernels that build constraints keep out of this build.
func (p *Package) ExcludedKernelFiles() []*File {
	var files []*File
	for _, f := range p.Others {
		if f.firstDirective() != nil && !f.isIgnored() {
			files = append(files, f)
		}
	}
	return files
}

func (f *File) firstDirective() *ast.Comment {
	for c := range f.comments {
		if isDirective(c) {
			return c
		}
	}
	return nil
}

// addKernel adds the kernel that the directive c marks. fn is nil if c documents no function.
func (p *Package) addKernel(f *File, fn *ast.FuncDecl, c *ast.Comment, cfg Config) error {
	switch {
	case fn == nil:
		return p.Errorf(c.Pos(),
			"%s marks no function; put it directly above a top-level func, with no blank line between", Directive)
	case fn.Recv != nil:
		return p.Errorf(c.Pos(), "method %s cannot be a kernel; move its loop to a function and call that",
			fn.Name.Name)
	case fn.Body == nil:
		return p.Errorf(c.Pos(), "kernel %s has no body; write it in Go", fn.Name.Name)
	case fn.Name.Name == "_" || fn.Name.Name == "init":
		return p.Errorf(c.Pos(), "func %s cannot be called, so it cannot be a kernel; rename it", fn.Name.Name)
	case len(p.Kernels) > 0 && p.Kernels[len(p.Kernels)-1].Decl == fn:
		return p.Errorf(c.Pos(), "%s has a second directive; put all options on one line", fn.Name.Name)
	}
	var own plan.Options
	if err := p.applyOptions(c, &own); err != nil {
		return err
	}
	k := &Kernel{Name: cmp.Or(own.Name, generated.Exported(fn.Name.Name)), Decl: fn, File: f, flags: cfg.Options}
	if earlier, ok := p.earlier[k.Name]; ok && !slices.ContainsFunc(cfg.Update, k.IsNamed) {
		if k.flags = earlier; k.flags.Types == nil {
			k.flags.Types = cfg.Options.Types // the kernel may have become generic
		}
	}
	typeParams := fn.Type.TypeParams.NumFields()
	if typeParams == 0 || own.Types != nil {
		k.flags.Types = nil // the flag is for the generic kernels that list none
	}
	options := k.flags
	if err := p.applyOptions(c, &options); err != nil {
		return err
	}
	switch {
	case typeParams == 0 && len(options.Types) > 0:
		return p.Errorf(c.Pos(), "%s is not generic; remove types=", fn.Name.Name)
	case typeParams == 1 && len(options.Types) == 0:
		return p.Errorf(c.Pos(),
			"generic kernel %s needs its types listed; add an option such as types=float32,float64", fn.Name.Name)
	case typeParams > 1:
		return p.Errorf(fn.Type.TypeParams.Pos(), "kernel %s has %d type parameters; use at most one",
			fn.Name.Name, typeParams)
	}
	if k.Name == fn.Name.Name {
		return p.Errorf(fn.Name.Pos(), "the generated function would also be called %s; "+
			"start the kernel's name with a lower-case letter, or choose another with name=", k.Name)
	}
	k.Options, p.Kernels = options, append(p.Kernels, k)
	return nil
}

// applyOptions overrides options with the words of a directive, up to any trailing comment.
func (p *Package) applyOptions(c *ast.Comment, options *plan.Options) error {
	var errs []error
	seen := map[string]bool{}
	for _, span := range word.FindAllStringIndex(c.Text, -1)[1:] {
		text, pos := c.Text[span[0]:span[1]], c.Pos()+token.Pos(span[0])
		if strings.HasPrefix(text, "//") {
			break
		}
		name, _, _ := strings.Cut(text, "=")
		if err := options.Set(text); err != nil {
			errs = append(errs, p.Errorf(pos, "%v", err))
		} else if seen[name] {
			errs = append(errs, p.Errorf(pos, "option %s is given twice; remove one", name))
		}
		seen[name] = true
	}
	return errors.Join(errs...)
}
