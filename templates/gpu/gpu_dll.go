//go:build kerngen_gpu && windows

package gpu

import "golang.org/x/sys/windows"

func kerngenOpenLibrary(name string) (find func(string) (uintptr, error), err error) {
	handle, err := windows.LoadLibraryEx(name, 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	return func(function string) (uintptr, error) { return windows.GetProcAddress(handle, function) }, err
}
