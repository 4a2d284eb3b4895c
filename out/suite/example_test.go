package suite_test

import (
	"fmt"
	"slices"

	"github.com/kerngen/kerngen/out/suite"
)

const (
	cells     = 128 // along each side of the terrain, with two triangles each
	indexBits = 15  // enough to number the triangles
	leafSize  = 32
	width     = 64 // of the picture, in rays
	height    = 16
	tile      = 8 // rays travel in packets of tile columns
)

// ground returns a corner of the terrain: two round hills, far below a camera at the origin.
func ground(x, y int) suite.Point {
	hill := func(cx, cy, top int) int { return top - ((x-cx)*(x-cx)+(y-cy)*(y-cy))/64 }
	z := max(hill(40, 56, 27), hill(92, 80, 16), 0) - 256
	return suite.Point{X: float32(x - cells/2), Y: float32(y - cells/2), Z: float32(z)}
}

// morton interleaves two coordinates, so that near keys are near in space.
func morton(x, y uint32) (key uint32) {
	for bit := range 8 {
		key |= (x>>bit&1 | y>>bit&1<<1) << (2 * bit)
	}
	return key
}

// A hierarchy is a complete binary tree, in which node i has the children 2i and 2i+1.
type hierarchy struct {
	nodes []suite.Box
	boxes []suite.Box // of the triangles, leaf by leaf
}

func build(triangles []suite.Triangle) hierarchy {
	boxes, keys := make([]suite.Box, len(triangles)), make([]uint32, len(triangles))
	suite.TriangleBoundsParallel(boxes, triangles)
	for i, b := range boxes {
		keys[i] = morton(uint32(b.Lo.X+cells/2), uint32(b.Lo.Y+cells/2))<<indexBits | uint32(i)
	}
	for run := 2; run <= len(keys); run *= 2 {
		for gap := run / 2; gap > 0; gap /= 2 {
			suite.BitonicPassParallel(keys, run, gap)
		}
	}
	leaves := len(keys) / leafSize
	h := hierarchy{nodes: make([]suite.Box, 2*leaves)}
	for _, key := range keys {
		h.boxes = append(h.boxes, boxes[key%(1<<indexBits)])
	}
	for i := len(h.nodes) - 1; i > 0; i-- {
		if i >= leaves {
			h.nodes[i] = around(h.boxes[(i-leaves)*leafSize:][:leafSize])
		} else {
			h.nodes[i] = around(h.nodes[2*i:][:2])
		}
	}
	return h
}

func around(boxes []suite.Box) suite.Box {
	all := boxes[0]
	for _, b := range boxes {
		all.Lo = suite.Point{X: min(all.Lo.X, b.Lo.X), Y: min(all.Lo.Y, b.Lo.Y), Z: min(all.Lo.Z, b.Lo.Z)}
		all.Hi = suite.Point{X: max(all.Hi.X, b.Hi.X), Y: max(all.Hi.Y, b.Hi.Y), Z: max(all.Hi.Z, b.Hi.Z)}
	}
	return all
}

// A packet holds the reciprocal directions of some rays.
type packet struct{ x, y, z []float32 }

func (p packet) nearest(boxes []suite.Box) []int32 {
	hit := make([]int32, len(p.x))
	suite.NearestBoxParallel(hit, p.x, p.y, p.z, boxes)
	return hit
}

// candidates returns the boxes of the leaves under a node that any ray of a packet meets.
func (h hierarchy) candidates(p packet, node int) []suite.Box {
	if !slices.Contains(p.nearest(h.nodes[node:node+1]), 0) {
		return nil
	}
	if leaf := node - len(h.nodes)/2; leaf >= 0 {
		return h.boxes[leaf*leafSize:][:leafSize]
	}
	return slices.Concat(h.candidates(p, 2*node), h.candidates(p, 2*node+1))
}

// This builds a bounding volume hierarchy over a terrain, casts rays down at it,
// and draws the height of the first triangle's box that each ray meets.
func Example_heightMap() {
	var triangles []suite.Triangle
	for y := range cells {
		for x := range cells {
			a, b, c, d := ground(x, y), ground(x+1, y), ground(x, y+1), ground(x+1, y+1)
			triangles = append(triangles, suite.Triangle{A: a, B: b, C: c}, suite.Triangle{A: b, B: d, C: c})
		}
	}
	h := build(triangles)

	var picture [height][width]byte
	for left := 0; left < width; left += tile {
		var p packet
		for ray := range tile * height {
			column, row := left+ray%tile, ray/tile
			p.x = append(p.x, 260/float32(2*column+1-width))
			p.y = append(p.y, 65/float32(2*row+1-height))
			p.z = append(p.z, -1)
		}
		boxes := h.candidates(p, 1)
		for ray, hit := range p.nearest(boxes) {
			picture[ray/tile][left+ray%tile] = ".:-=+*#%@@"[int(boxes[hit].Hi.Z+256)/3]
		}
	}
	for _, row := range picture {
		fmt.Printf("%s\n", row)
	}
	// Output:
	// ................................................................
	// ................................................................
	// ........:::--=============--:::.................................
	// ....:--==++****########****+++==--:.............................
	// .:--=+***###%%%%%%%%%%%%%%###***++=--:..........................
	// :==+**##%%%@@@@@@@@@@@@@@@%%%###**++=-::........................
	// -=+**##%%%@@@@@@@@@@@@@@@@@@%%%##**+==-::::::::::::::...........
	// -=+**##%%%@@@@@@@@@@@@@@@@@@%%###**+==--==============--:::.....
	// :==+**##%%%%@@@@@@@@@@@@@%%%%##***++===+++++++++++++++===--::...
	// .:--=++**###%%%%%%%%%%%%%####**++====++++************++++==--:..
	// ....:--==+++**************+++===---==++++*************+++==--:..
	// .........::----=========----::..::--===++++********++++===--:...
	// ..................................::---=====++++++====---::.....
	// .......................................::::-------::::..........
	// ................................................................
	// ................................................................
}
