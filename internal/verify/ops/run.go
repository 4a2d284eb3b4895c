// Package ops tests every operation, on every kind and target, against the interpreter.
//
// A case is a small function of vector IR that loads its operands, does one operation or one pattern
// of them, and stores the result. The test interprets it as it stands, and compiles it through lowering,
// selection, allocation and the printer. It links the routines of one architecture into one program,
// which needs no files and so runs under any emulator. This file is that program's driver.
package ops

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"hash/crc32"
	"math"
	"unsafe"
)

const (
	// Operands is how many arrays a routine may read.
	Operands = 4
	// Margin is the bytes on each side of the output, which must keep the value Blank.
	Margin = 64
	// Blank fills the output before a case runs.
	Blank = 0xa5

	pageSize = 4096
)

// Routine is a compiled case.
type Routine func(a, b, c, d, out unsafe.Pointer)

// Suite is the work of one program.
type Suite struct {
	Pools [][]byte // arrays of operands
	Jobs  []Job    // one for each routine
}

// Job says how to call a routine. Each trial takes the next elements of the pools, and has its own part of the output.
type Job struct {
	Pools, Steps [Operands]int // of each operand, its pool and the bytes that a trial takes from that
	Stride       int           // the bytes of output for a trial
	Trials       int
	Skew         int    // how far each array lies from a multiple of 64
	FloatSize    int    // of the lanes of the output, if they are floats
	Want         uint32 // the Checksum of the interpreter's output
}

// Output returns the output as it is before the first trial.
func (j *Job) Output() []byte { return bytes.Repeat([]byte{Blank}, j.Trials*j.Stride+2*Margin) }

// Offset returns where in its page an array starts: near the end, so that some accesses straddle pages.
func (j *Job) Offset() int { return pageSize - 256 + j.Skew }

// Checksum makes all the NaNs of an output alike, since Go leaves their bits open, and sums it up.
func (j *Job) Checksum(out []byte) uint32 {
	le := binary.LittleEndian
	for at := 0; j.FloatSize > 0 && at < len(out); at += j.FloatSize {
		if j.FloatSize == 4 && math.IsNaN(float64(math.Float32frombits(le.Uint32(out[at:])))) {
			le.PutUint32(out[at:], 0x7fc0_0000)
		} else if j.FloatSize == 8 && math.IsNaN(math.Float64frombits(le.Uint64(out[at:]))) {
			le.PutUint64(out[at:], 0x7ff8<<48)
		}
	}
	return crc32.ChecksumIEEE(out)
}

// place copies data into a space, at the job's offset in a page.
func (j *Job) place(space, data []byte) []byte {
	start := int(-uintptr(unsafe.Pointer(&space[0]))%pageSize) + j.Offset()
	return append(space[start:start], data...)
}

// Run does the jobs of an encoded Suite, and prints the output of each that goes wrong.
// A routine is nil if the CPU lacks its instructions.
func Run(encoded []byte, routines []Routine) {
	var suite Suite
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&suite); err != nil {
		panic(err)
	}
	var spaces [Operands + 1][]byte
	for i := range spaces {
		spaces[i] = make([]byte, 1<<18)
	}
	for n, job := range suite.Jobs {
		if routines[n] == nil {
			fmt.Println("skipped", n)
			continue
		}
		var arrays [Operands][]byte
		for i, pool := range job.Pools {
			arrays[i] = job.place(spaces[i], suite.Pools[pool])
		}
		out := job.place(spaces[Operands], job.Output())
		// Backwards, so that no later trial hides a store that goes too far.
		for trial := job.Trials - 1; trial >= 0; trial-- {
			operand := func(i int) unsafe.Pointer { return unsafe.Pointer(&arrays[i][trial*job.Steps[i]]) }
			routines[n](operand(0), operand(1), operand(2), operand(3), unsafe.Pointer(&out[Margin+trial*job.Stride]))
		}
		if job.Checksum(out) != job.Want {
			fmt.Printf("wrong %d %x\n", n, out)
		}
	}
	fmt.Println("finished", len(suite.Jobs))
}
