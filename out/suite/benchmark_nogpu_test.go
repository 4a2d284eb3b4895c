//go:build !kerngen_gpu

package suite

import "testing"

func timeOnGPU[F any](*testing.B, func(kernel F)) {}
