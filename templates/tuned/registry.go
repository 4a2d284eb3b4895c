//go:build arm64 && windows && !purego

package tuned

import (
	"syscall"
	"unsafe"
)

// kerngenModel names the first core. Windows lists its system registers by their encodings.
func kerngenModel() string {
	path, _ := syscall.UTF16PtrFromString(`HARDWARE\DESCRIPTION\System\CentralProcessor\0`)
	name, _ := syscall.UTF16PtrFromString("CP 4000")
	var key syscall.Handle
	if syscall.RegOpenKeyEx(syscall.HKEY_LOCAL_MACHINE, path, 0, syscall.KEY_QUERY_VALUE, &key) != nil {
		return ""
	}
	defer func() { _ = syscall.RegCloseKey(key) }()
	midr, size := uint64(0), uint32(8)
	if syscall.RegQueryValueEx(key, name, nil, nil, (*byte)(unsafe.Pointer(&midr)), &size) != nil {
		return ""
	}
	return kerngenARMModel(midr)
}
