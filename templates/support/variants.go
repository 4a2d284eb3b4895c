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

// kerngenList builds a kernel's list. The dispatcher uses variant best(n) for
// a loop of n iterations, if n is at least shortest.
func kerngenList[F any](names []string, available []bool, best func(n int) int, shortest int,
	source F, variant func(int) F) KernelVariants[F] {
	list := make(KernelVariants[F], len(names))
	for i := range list {
		i := i
		serves := func(n int) bool { return i == best(n) && n >= shortest }
		list[i] = KernelVariant[F]{names[i], available[i], source, serves}
		if i > 0 && available[i] {
			list[i].Func = variant(i)
		}
	}
	return list
}

// kerngenFirst returns the first available variant after the source, or else the source.
func kerngenFirst(available []bool) int {
	for i := 1; i < len(available); i++ {
		if available[i] {
			return i
		}
	}
	return 0
}
