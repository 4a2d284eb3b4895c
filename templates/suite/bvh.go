package suite

import "math"

// A Point is a position in space.
type Point struct{ X, Y, Z float32 }

// A Triangle is given by its corners.
type Triangle struct{ A, B, C Point }

// A Box is aligned with the axes. Lo has its least coordinates and Hi its greatest.
type Box struct{ Lo, Hi Point }

// triangleBounds sets boxes[i] to the smallest box around triangles[i].
//
//kerngen:kernel parallel gpu
func triangleBounds(boxes []Box, triangles []Triangle) {
	for i, t := range triangles {
		boxes[i] = Box{
			Lo: Point{min(t.A.X, t.B.X, t.C.X), min(t.A.Y, t.B.Y, t.C.Y), min(t.A.Z, t.B.Z, t.C.Z)},
			Hi: Point{max(t.A.X, t.B.X, t.C.X), max(t.A.Y, t.B.Y, t.C.Y), max(t.A.Z, t.B.Z, t.C.Z)},
		}
	}
}

// bitonicPass is one pass of a bitonic sort. It orders pairs of keys that are gap
// apart, ascending and descending in alternate stretches of run keys. Both run
// and gap are powers of two. To sort a power of two of keys, call it for each
// run from 2 up to len(keys), and within that for each gap from run/2 down to 1.
//
//kerngen:kernel parallel gpu
func bitonicPass(keys []uint32, run, gap int) {
	for base := 0; base+2*gap <= len(keys); base += 2 * gap {
		ascending := base&run == 0
		for i := base; i < base+gap; i++ {
			lo, hi := min(keys[i], keys[i+gap]), max(keys[i], keys[i+gap])
			if !ascending {
				lo, hi = hi, lo
			}
			keys[i], keys[i+gap] = lo, hi
		}
	}
}

// slab narrows the distances from near to far to those at which a ray lies
// between two planes.
func slab(lo, hi, inv, near, far float32) (float32, float32) {
	a, b := lo*inv, hi*inv
	return max(near, min(a, b)), min(far, max(a, b))
}

// nearestBox sets hit[r] to the index of the first box that ray r meets, or to -1.
// Rays start at the origin; invX, invY and invZ hold the reciprocals of their directions.
//
//kerngen:kernel parallel gpu
func nearestBox(hit []int32, invX, invY, invZ []float32, boxes []Box) {
	for r := range hit {
		best, nearest := int32(-1), float32(math.MaxFloat32)
		for k := range boxes {
			b := &boxes[k]
			near, far := slab(b.Lo.X, b.Hi.X, invX[r], 0, math.MaxFloat32)
			near, far = slab(b.Lo.Y, b.Hi.Y, invY[r], near, far)
			near, far = slab(b.Lo.Z, b.Hi.Z, invZ[r], near, far)
			if near <= far && near < nearest {
				best, nearest = int32(k), near
			}
		}
		hit[r] = best
	}
}
