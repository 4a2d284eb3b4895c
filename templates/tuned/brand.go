//go:build arm64 && darwin && !purego

package tuned

import "syscall"

// kerngenModel returns the chip's name, as in "Apple M2".
func kerngenModel() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string")
	return name
}
