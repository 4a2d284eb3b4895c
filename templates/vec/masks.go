package vec

// less sets dst[i] to whether x[i] < y[i]. Swap x and y for greater.
//
//kerngen:kernel
func less[T Float](dst []bool, x, y []T) {
	for i := range dst {
		dst[i] = x[i] < y[i]
	}
}

// lessOrEqual sets dst[i] to whether x[i] <= y[i].
//
//kerngen:kernel
func lessOrEqual[T Float](dst []bool, x, y []T) {
	for i := range dst {
		dst[i] = x[i] <= y[i]
	}
}

// equal sets dst[i] to whether x[i] == y[i].
//
//kerngen:kernel
func equal[T Float](dst []bool, x, y []T) {
	for i := range dst {
		dst[i] = x[i] == y[i]
	}
}

// above sets dst[i] to whether x[i] > a.
//
//kerngen:kernel
func above[T Float](dst []bool, x []T, a T) {
	for i := range dst {
		dst[i] = x[i] > a
	}
}

// count returns how many elements of mask are true.
//
//kerngen:kernel
func count(mask []bool) (n int) {
	for _, set := range mask {
		if set {
			n++
		}
	}
	return n
}

// where sets dst[i] to x[i] where mask[i] is true, and to y[i] elsewhere.
//
//kerngen:kernel
func where[T Float](dst []T, mask []bool, x, y []T) {
	for i := range dst {
		v, other := x[i], y[i]
		if !mask[i] {
			v = other
		}
		dst[i] = v
	}
}

// compress packs the elements x[i] for which mask[i] is true into the start of
// dst, and returns how many there are.
//
//kerngen:kernel
func compress[T Float](dst []T, mask []bool, x []T) (n int) {
	for i := range dst {
		if mask[i] {
			dst[n] = x[i]
			n++
		}
	}
	return n
}

// find returns the index of the first element of x that equals a, or -1.
//
//kerngen:kernel
func find[T Float](x []T, a T) int {
	for i, v := range x {
		if v == a {
			return i
		}
	}
	return -1
}

// gather sets dst[i] to table[index[i]]. It panics on an index outside the table.
//
//kerngen:kernel
func gather[T Float](dst []T, index []int32, table []T) {
	for i := range dst {
		dst[i] = table[index[i]]
	}
}
