// Package gpu is the code that runs kernels on a GPU. It is stamped into each
// package that has a kernel with the gpu option.
package gpu
