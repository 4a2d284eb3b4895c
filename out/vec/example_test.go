package vec_test

import (
	"fmt"

	"github.com/kerngen/kerngen/out/vec"
)

func Example() {
	// Centre x on zero, in place, and scale it to unit length.
	x := []float32{2, 8, 2, 8}
	vec.AddScalar(x, x, -vec.Mean(x))
	vec.Scale(x, x, 1/vec.Norm(x))
	fmt.Println(x)
	// Output: [-0.5 0.5 -0.5 0.5]
}

func ExampleAdd() {
	// The first slice sets the count, so the third elements are ignored.
	dst := make([]float64, 2)
	vec.Add(dst, []float64{1, 2, 3}, []float64{10, 20, 30})
	fmt.Println(dst)
	// Output: [11 22]
}

func ExampleDistanceMany() {
	points := []float32{
		0, 0,
		3, 5,
		6, 8,
	}
	distances := make([]float32, 3)
	vec.DistanceMany(distances, points, []float32{3, 4})
	fmt.Println(distances, "nearest:", vec.ArgMin(distances))
	// Output: [5 1 5] nearest: 1
}

func ExampleCompress() {
	x := []float64{3, -1, 4, -1, 5}
	positive := make([]bool, len(x))
	vec.Above(positive, x, 0)
	fmt.Println(x[:vec.Compress(x, positive, x)])
	// Output: [3 4 5]
}

func ExampleSoftmax() {
	p := make([]float32, 3)
	vec.Softmax(p, []float32{1000, 1001, 1002})
	fmt.Printf("%.3f\n", p)
	// Output: [0.090 0.245 0.665]
}

func ExampleQuantize() {
	q := make([]int8, 4)
	vec.Quantize(q, []float32{0.25, -0.5, 0.004, 2}, 100)
	fmt.Println(q, vec.DotInt8(q, q))
	// Output: [25 -50 0 127] 19254
}

func ExampleMatMul() {
	a := []float64{
		1, 2, 3,
		4, 5, 6,
	}
	b := []float64{
		1, 0,
		0, 1,
		1, 1,
	}
	product := make([]float64, 2*2)
	vec.MatMul(product, a, b, 2, 2, 3)
	fmt.Println(product)
	// Output: [4 5 10 11]
}
