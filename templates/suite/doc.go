// Package suite holds well-known benchmark workloads, written as a textbook
// would write them: option pricing, dense and sparse matrix products, a block
// cipher, Fourier coefficients, MRI reconstruction, and the steps of building
// and searching a bounding volume hierarchy.
//
// Matrices are flat and in row-major order. A slice that is too short causes the
// panic, and the partial writes, that the plain loop would.
package suite
