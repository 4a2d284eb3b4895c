// Package tuned is stamped, beside package support, into packages that have tuning results.
package tuned
