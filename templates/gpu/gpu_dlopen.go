//go:build kerngen_gpu && !windows

package gpu

import "github.com/ebitengine/purego"

func kerngenOpenLibrary(name string) (find func(string) (uintptr, error), err error) {
	handle, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return func(function string) (uintptr, error) { return purego.Dlsym(handle, function) }, err
}
