// Package support is the code that generated kernels need at run time. It is
// stamped into each package that has kernels, and never imported.
package support
