package support

// KernelVariant is one implementation of a kernel. F is the kernel's signature.
type KernelVariant[F any] struct {
	// Name gives the kind of code and then any choice that was fixed, as in
	// "avx2-c8-peel". The variant "source" is the plain function.
	Name string
	// Available reports whether this CPU and build can run the variant.
	// Where they cannot, Func runs the plain loops.
	Available bool
	// Func calls the variant.
	Func F

	serves func(n int) bool
}

// KernelVariants lists the implementations of one kernel.
type KernelVariants[F any] []KernelVariant[F]

// Named returns the variant with the given name, if there is one.
func (list KernelVariants[F]) Named(name string) (KernelVariant[F], bool) {
	for _, v := range list {
		if v.Name == name {
			return v, true
		}
	}
	return KernelVariant[F]{}, false
}

// For returns the variant that the dispatcher picks for a loop of n iterations.
func (list KernelVariants[F]) For(n int) KernelVariant[F] {
	for _, v := range list {
		if v.serves(n) {
			return v
		}
	}
	return list[0]
}
