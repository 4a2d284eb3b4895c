package user

// Names that generated tests must live with.
var BenchmarkShift, math, reflect, testing, fmt, time, unsafe, bytes, slices, syscall, min, max, clear int

func sum[T float32 | int8](x []T) (s T) {
	for _, v := range x {
		s += v
	}
	return s
}

func Sum[T float32 | int8](x []T) T { return sum(x) }

func SumVariants[T float32 | int8]() KernelVariants[func([]T) T] {
	return KernelVariants[func([]T) T]{{Name: "source", Available: true, Func: sum[T]}, {Name: "go-c4", Available: true, Func: Sum[T]}}
}

func shift(_ bool, x ...int32) {
	for i := range x {
		x[i] <<= 1
	}
}

func Shift(b bool, x ...int32) { shift(b, x...) }

// ShiftParallel is broken: it drops an odd tail.
func ShiftParallel(b bool, x ...int32) { shift(b, x[:len(x)&^1]...) }

func ShiftVariants() KernelVariants[func(bool, ...int32)] {
	return KernelVariants[func(bool, ...int32)]{{Name: "source", Available: true, Func: shift}}
}
