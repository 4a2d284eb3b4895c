// Package applications holds loops from many fields, each of which combines
// several features of the kernel language.
package applications
