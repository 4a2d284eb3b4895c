//go:build openblas

package main

/*
#cgo LDFLAGS: -l:libopenblas.so.0
void openblas_set_num_threads(int);
float cblas_sdot(int, float *, int, float *, int);
double cblas_ddot(int, double *, int, double *, int);
float cblas_ssum(int, float *, int);
double cblas_dsum(int, double *, int);
float cblas_snrm2(int, float *, int);
double cblas_dnrm2(int, double *, int);
void cblas_saxpy(int, float, float *, int, float *, int);
void cblas_daxpy(int, double, double *, int, double *, int);
void cblas_dgemv(int, int, int, int, double, double *, int, double *, int, double, double *, int);
void cblas_dgemm(int, int, int, int, int, int, double, double *, int, double *, int, double, double *, int);
*/
import "C"

import "slices"

// The values of CblasRowMajor and CblasNoTrans.
const rowMajor, noTrans = 101, 111

func singles(x []float32) *C.float  { return (*C.float)(&x[0]) }
func doubles(x []float64) *C.double { return (*C.double)(&x[0]) }
func count() C.int                  { return C.int(len(d.x)) }

func join(operations []operation, name string, call func()) {
	operations[slices.IndexFunc(operations, func(o operation) bool { return o.name == name })].calls[openBLAS] = call
}

func init() {
	C.openblas_set_num_threads(1)
	join(float32Operations, "Dot", func() {
		s.result = float32(C.cblas_sdot(count(), singles(s.x), 1, singles(s.y), 1))
	})
	join(float64Operations, "Dot", func() {
		d.result = float64(C.cblas_ddot(count(), doubles(d.x), 1, doubles(d.y), 1))
	})
	join(float32Operations, "Sum", func() { s.result = float32(C.cblas_ssum(count(), singles(s.x), 1)) })
	join(float64Operations, "Sum", func() { d.result = float64(C.cblas_dsum(count(), doubles(d.x), 1)) })
	join(float32Operations, "Norm", func() { s.result = float32(C.cblas_snrm2(count(), singles(s.x), 1)) })
	join(float64Operations, "Norm", func() { d.result = float64(C.cblas_dnrm2(count(), doubles(d.x), 1)) })
	join(float32Operations, "Axpy", func() { C.cblas_saxpy(count(), 2, singles(s.x), 1, singles(s.dst), 1) })
	join(float64Operations, "Axpy", func() { C.cblas_daxpy(count(), 2, doubles(d.x), 1, doubles(d.dst), 1) })
	join(matrixOperations, "MatVec", func() {
		n := C.int(side)
		C.cblas_dgemv(rowMajor, noTrans, n, n, 1, doubles(d.x), n, doubles(d.y), 1, 0, doubles(d.dst), 1)
	})
	for _, name := range []string{"suite.MatMul", "MatMul"} {
		join(matrixOperations, name, func() {
			n := C.int(side)
			C.cblas_dgemm(rowMajor, noTrans, noTrans, n, n, n,
				1, doubles(d.x), n, doubles(d.y), n, 0, doubles(d.dst), n)
		})
	}
}
