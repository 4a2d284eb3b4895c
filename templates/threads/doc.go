// Package threads is stamped, beside package support, into packages that have a parallel kernel.
package threads
