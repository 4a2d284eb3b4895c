// Search finds the nearest of many vectors to a query, as a small program with
// one hot loop. It writes a CPU profile and a trace while it does.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"runtime/trace"
)

//go:generate go tool kerngen gen .

//kerngen:kernel
func dot(x, y []float32) (s float32) {
	for i := range x {
		s += x[i] * y[i]
	}
	return s
}

func create(name string) *os.File {
	f, err := os.Create(name)
	if err != nil {
		log.Fatal(err)
	}
	return f
}

func main() {
	if err := pprof.StartCPUProfile(create("cpu.pprof")); err != nil {
		log.Fatal(err)
	}
	defer pprof.StopCPUProfile()
	if err := trace.Start(create("trace.out")); err != nil {
		log.Fatal(err)
	}
	defer trace.Stop()

	const size, count, queries = 4096, 64, 8192
	rows := make([]float32, size*count)
	for i := range rows {
		rows[i] = float32(i % size % count * (i / size))
	}
	best := 0
	for range queries {
		top := float32(0)
		for r := range count {
			if score := Dot(rows[size:2*size], rows[r*size:]); score > top {
				best, top = r, score
			}
		}
	}
	fmt.Println("nearest:", best)
}
