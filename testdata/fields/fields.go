// Package fields holds loops from many fields, each of which combines several
// features of the kernel language.
package fields

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Networking: the one's-complement sum of big-endian words.
//
//kerngen:kernel
func checksum(packet []byte) uint16 {
	var sum uint64
	for i := 0; i+2 <= len(packet); i += 2 {
		sum += uint64(binary.BigEndian.Uint16(packet[i:]))
	}
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	return ^uint16(sum)
}

// Text: upper-case ASCII, and count what changed.
//
//kerngen:kernel
func upper(dst []byte, s string) (changed int) {
	for i, c := range []byte(s) {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
			changed++
		}
		dst[i] = c
	}
	return changed
}

// Encoding: two hexadecimal digits for each byte.
//
//kerngen:kernel
func hexEncode(dst, src []byte) {
	const digits = "0123456789abcdef"
	j := 0
	for _, b := range src {
		dst[j], dst[j+1] = digits[b>>4], digits[b&15]
		j += 2
	}
}

// Video: the sum of absolute differences of two blocks.
//
//kerngen:kernel
func blockDistance(a, b []uint8, width, height, stride int) (sum int) {
	for y := range height {
		for x := range width {
			d := int(a[y*stride+x]) - int(b[y*stride+x])
			if d < 0 {
				d = -d
			}
			sum += d
		}
	}
	return sum
}

// Pixel is a colour with straight alpha.
type Pixel struct{ R, G, B, A uint8 }

func (p Pixel) scaled(c uint8) uint8 { return uint8((uint(c)*uint(p.A) + 127) / 255) }

// Graphics: premultiply alpha in place.
//
//kerngen:kernel
func premultiply(pixels []Pixel) {
	for i, p := range pixels {
		pixels[i] = Pixel{p.scaled(p.R), p.scaled(p.G), p.scaled(p.B), p.A}
	}
}

// Imaging: brighten and average two exposures.
//
//kerngen:kernel
func fuse(dst, a, b []uint8, lift uint8) {
	for i := range dst {
		mean := (int(a[i]) + int(b[i]) + 1) >> 1
		dst[i] = uint8(min(mean+int(lift), 255))
	}
}

// Audio: count zero crossings and find the peak.
//
//kerngen:kernel
func crossings(samples []int16) (count int, peak int32) {
	var last int16
	for _, s := range samples {
		if (s < 0) != (last < 0) {
			count++
		}
		peak, last = max(peak, int32(s), -int32(s)), s
	}
	return count, peak
}

// Finance: the deepest fall from a running high.
//
//kerngen:kernel
func drawdown(cents []int32) (worst int32) {
	var high int32
	for _, price := range cents {
		if price > high {
			high = price
		}
		worst = max(worst, high-price)
	}
	return worst
}

// Statistics: the entropy of a distribution.
//
//kerngen:kernel
func entropy(p []float32) (h float32) {
	for _, v := range p {
		if v > 0 {
			h -= v * float32(math.Log2(float64(v)))
		}
	}
	return h
}

// Storage: zigzag-coded differences, and the bits that the largest needs.
//
//kerngen:kernel
func zigzag(dst []uint32, values []int32) int {
	var all uint32
	for i := 1; i < len(values); i++ {
		d := values[i] - values[i-1]
		dst[i-1] = uint32(d<<1 ^ d>>31)
		all |= dst[i-1]
	}
	return bits.Len32(all)
}

// Databases: hash keys into buckets.
//
//kerngen:kernel
func bucket(dst, keys []uint32, buckets uint32) {
	for i, k := range keys {
		k ^= k >> 16
		k *= 0x45d9f3b
		dst[i] = bits.RotateLeft32(k, 13) % buckets
	}
}

// Calendars: the hour of each Unix time.
//
//kerngen:kernel
func hourOfDay(hours []uint8, seconds []int32, zone int32) {
	for i, s := range seconds {
		h := (s + zone) / 3600 % 24
		if h < 0 {
			h += 24
		}
		hours[i] = uint8(h)
	}
}

// Point is a place on a map.
type Point struct{ X, Y float32 }

// Mapping: whether a polygon holds a point.
//
//kerngen:kernel
func holds(polygon []Point, p Point) (inside bool) {
	for i := 1; i < len(polygon); i++ {
		a, b := polygon[i-1], polygon[i]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < (b.X-a.X)*(p.Y-a.Y)/(b.Y-a.Y)+a.X {
			inside = !inside
		}
	}
	return inside
}

// Search: keep the postings in a range, in place.
//
//kerngen:kernel
func keepBetween(ids []int32, lo, hi int32) []int32 {
	n := 0
	for _, id := range ids {
		if id < lo || id >= hi {
			continue
		}
		ids[n] = id
		n++
	}
	return ids[:n]
}

// Radio: the strongest bin of a spectrum.
//
//kerngen:kernel
func strongest(spectrum []complex64) (bin int, power float32) {
	for i, z := range spectrum {
		if p := float32(real(z)*real(z)) + float32(imag(z)*imag(z)); p > power {
			bin, power = i, p
		}
	}
	return bin, power
}

// Scheduling: the least loaded worker.
//
//kerngen:kernel types=int32,float64
func leastLoaded[T int32 | float64](load []T) int {
	best := 0
	for i, v := range load {
		if v < load[best] {
			best = i
		}
	}
	return best
}

// Routing: one min-plus step of all-pairs shortest paths.
//
//kerngen:kernel
func minPlus(dst, a, b []int32, n int) {
	for i := range n {
		for k := range n {
			for j := range n {
				dst[i*n+j] = min(dst[i*n+j], a[i*n+k]+b[k*n+j])
			}
		}
	}
}

// Clustering: the squared distance between every pair of points.
//
//kerngen:kernel
func allDistances(dst, points []float32, n, dim int) {
	for i := range n {
		for j := range n {
			var sum float32
			for k := range dim {
				d := points[i*dim+k] - points[j*dim+k]
				sum += d * d
			}
			dst[i*n+j] = sum
		}
	}
}

// Vision: a convolution with a square filter of any size.
//
//kerngen:kernel
func convolve(dst, src, filter []float32, width, height, size int) {
	for y := 0; y+size <= height; y++ {
		for x := 0; x+size <= width; x++ {
			var sum float32
			for fy := range size {
				for fx := range size {
					sum += filter[fy*size+fx] * src[(y+fy)*width+x+fx]
				}
			}
			dst[y*width+x] = sum
		}
	}
}

// Teaching: a matrix product on slices of slices.
//
//kerngen:kernel
func product(c, a, b [][]float64) {
	for i := range c {
		for j := range c[i] {
			var sum float64
			for k := range b {
				sum += a[i][k] * b[k][j]
			}
			c[i][j] = sum
		}
	}
}

// Grid is a board of cells.
type Grid struct {
	Cells         []uint8
	Width, Height int
}

// Automata: one generation of Life.
//
//kerngen:kernel
func life(next []uint8, g *Grid) {
	for y := 1; y < g.Height-1; y++ {
		for x := 1; x < g.Width-1; x++ {
			var around uint8
			for dy := -1; dy <= 1; dy++ {
				for dx := -1; dx <= 1; dx++ {
					around += g.Cells[(y+dy)*g.Width+x+dx] & 1
				}
			}
			switch {
			case around == 3, around == 4 && g.Cells[y*g.Width+x]&1 == 1:
				next[y*g.Width+x] = 1
			default:
				next[y*g.Width+x] = 0
			}
		}
	}
}

func band(edges []float32, v float32) int32 {
	for i, edge := range edges {
		if v < edge {
			return int32(i)
		}
	}
	return -1
}

// Monitoring: the band that each reading falls in.
//
//kerngen:kernel
func classify(bands []int32, readings, edges []float32) {
	for i, v := range readings {
		bands[i] = band(edges, v)
	}
}

// Security: count the tokens that are on no block list.
//
//kerngen:kernel
func countAllowed(tokens, blocked []uint32) (allowed int) {
next:
	for _, token := range tokens {
		for _, b := range blocked {
			if token&15 == b&15 {
				continue next
			}
		}
		allowed++
	}
	return allowed
}

// Number theory: Euclid's algorithm on many pairs.
//
//kerngen:kernel
func divisors(dst, a, b []uint16) {
	for i := range dst {
		x, y := a[i], b[i]
		for y != 0 {
			x, y = y, x%y
		}
		dst[i] = x
	}
}

var gamma = func() (table [256]float32) {
	for i := range table {
		table[i] = float32(i*i) / 256
	}
	return table
}()

// Colour: add linear light into a total through a table.
//
//kerngen:kernel
func addLight(total *float32, levels []uint8) {
	for _, level := range levels {
		*total += gamma[level]
	}
}

// Machine learning: normalise each row by its own largest value.
//
//kerngen:kernel
func scaleRows(m []float32, rows, cols int) {
	for r := range rows {
		row := m[r*cols : (r+1)*cols]
		top := float32(1)
		for _, v := range row {
			top = max(top, v)
		}
		for c := range row {
			row[c] /= top
		}
	}
}

// Signals: the range of some samples, in package math's spelling.
//
//kerngen:kernel
func envelope(x []float64, y []float32) (lo float64, hi float32) {
	lo = math.Inf(1)
	for i, v := range x {
		lo = math.Min(lo, v)
		hi = float32(math.Max(float64(hi), math.Abs(float64(y[i]))))
	}
	return lo, hi
}

// Finance: how far each value lies under the highest so far.
//
//kerngen:kernel
func underwater(dst, equity []float64, peak float64) float64 {
	for i, v := range equity {
		if v > peak {
			peak = v
		}
		dst[i] = peak - v
	}
	return peak
}

// Images: swap red and blue and dim them, walking both slices.
//
//kerngen:kernel parallel
func dimPixels(dst, src []byte, gain uint8) (left int) {
	for len(src) >= 4 && len(dst) >= 4 {
		dim := uint16(gain)
		dst[0], dst[1], dst[2], dst[3] = byte(uint16(src[2])*dim>>8), src[1], byte(uint16(src[0])*dim>>8), src[3]
		dst, src = dst[4:], src[4:]
	}
	return len(src) + cap(dst)
}

// Text: the first of some words that is not lower case, walking a string.
//
//kerngen:kernel
func skipLowerPairs(s string) string {
	for len(s) > 1 {
		if s[0]&s[1]&0x20 == 0 {
			break
		}
		s = s[2:]
	}
	return s
}

// Geometry: twice the area of a polygon, with the index of the vertex before.
//
//kerngen:kernel
func shoelace(x, y []int32) (area int32) {
	for i, j := 0, len(x)-1; i < len(x); j, i = i, i+1 {
		area += (x[j] + x[i]) * (y[j] - y[i])
	}
	return area
}

// Graphics: the centre of some points, a sum for each field.
//
//kerngen:kernel
func centroid(points [][3]float32) (x, y, z float32) {
	for _, p := range points {
		x, y, z = x+p[0], y+p[1], z+p[2]
	}
	return x, y, z
}

// Radio: mix a signal with an oscillator.
//
//kerngen:kernel
func heterodyne(signal, oscillator []complex64) {
	for i := range signal {
		signal[i] *= oscillator[i]
	}
}

// Language models: expand 4-bit codes through a table of floats, and map bytes through another.
//
//kerngen:kernel
func expandCodes(dst []float32, codes []byte, levels *[16]float32, classes *[256]byte) {
	for i, c := range codes {
		dst[i] = levels[classes[c]&15]
	}
}

// Columns: a default for each row whose bit is clear.
//
//kerngen:kernel
func fillNulls(dst, values []int32, valid []byte, fallback int32) {
	for i, v := range values {
		if valid[i/8]&(1<<(i%8)) == 0 {
			v = fallback
		}
		dst[i] = v
	}
}

// Video: add a plane of half the width, and clamp to bytes.
//
//kerngen:kernel
func addChroma(dst, luma []uint8, chroma []int16) {
	for x, l := range luma {
		switch v := int32(l) + int32(chroma[x/2]); {
		case v < 0:
			dst[x] = 0
		case v > 255:
			dst[x] = 255
		default:
			dst[x] = uint8(v)
		}
	}
}

// Wavelets: the sums of pairs, with alternate ones negated.
//
//kerngen:kernel
func foldPairs(dst, x []int32) {
	for i := 0; i+1 < len(x); i += 2 {
		if dst[i/2] = x[i] + x[i+1]; i/2%2 == 1 {
			dst[i/2] = -dst[i/2]
		}
	}
}

// Terrain: central differences, one-sided at the ends.
//
//kerngen:kernel
func slopes(dst, height []int32) {
	for i := range height {
		dst[i] = height[min(i+1, len(height)-1)] - height[max(i-1, 0)]
		if i == 0 || i >= len(height)-1 {
			dst[i] *= 2
		}
	}
}

// Scheduling: the eligible job nearest to a size, or -1.
//
//kerngen:kernel
func bestFit(sizes []int32, eligible []bool, want int32) int {
	best := -1
	for i, size := range sizes {
		if eligible[i] && (best < 0 || size^want < sizes[best]^want) {
			best = i
		}
	}
	return best
}

type extent struct{ lo, hi float32 }

// Surveys: widen an extent in memory by the valid readings, starting afresh if told to.
//
//kerngen:kernel
func widen(e *extent, readings []float32, missing float32, first bool) bool {
	for _, v := range readings {
		if v == missing {
			continue
		}
		if first || v < e.lo {
			e.lo = v
		}
		if first || v > e.hi {
			e.hi = v
		}
		first = false
	}
	return first
}

// Neural networks: start each row from a bias, and clear its padding.
//
//kerngen:kernel
func biasRows(dst, bias, x []int32, stride int) {
	for r, v := range x {
		row := dst[r*stride:][:stride]
		n := copy(row, bias)
		for j := range row[:n] {
			row[j] += v
		}
		clear(row[n:])
	}
}
