//go:build arm64 && linux && !purego

package tuned

import (
	"os"
	"strings"
)

// kerngenModel returns the implementer and part number of the first core, as in "arm64-41-d0c".
func kerngenModel() string {
	text, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1")
	id := strings.TrimSpace(string(text))
	if len(id) != len("0x00000000413fd0c1") {
		return ""
	}
	return "arm64-" + id[10:12] + "-" + id[14:17]
}
