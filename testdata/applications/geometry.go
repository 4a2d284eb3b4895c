package applications

// Maps, shapes and grids.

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
