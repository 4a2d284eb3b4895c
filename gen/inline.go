package gen

import (
	"github.com/kerngen/kerngen/internal/cinline"
	"github.com/kerngen/kerngen/internal/outdir"
)

// InlineOptions says which C Inline translates, and where the Go goes.
type InlineOptions = cinline.Options

// Inline translates C functions to plain Go, marks those with loops as
// kernels, and writes them with a test that compares them to the C. It returns
// notes for the user. If it refuses some C it writes nothing, and the error
// starts with file:line:col.
func Inline(opts InlineOptions) (notes []string, err error) {
	result, err := cinline.Translate(opts)
	if err != nil {
		return nil, err
	}
	return result.Notes, outdir.Overwrite(result.Dir, result.Files, cinline.IsOwn)
}
