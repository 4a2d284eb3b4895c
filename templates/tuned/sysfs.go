//go:build arm64 && linux && !purego

package tuned

import (
	"os"
	"strconv"
	"strings"
)

// kerngenModel names the first core. The register itself would name whichever kind runs this thread.
func kerngenModel() string {
	text, _ := os.ReadFile("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1")
	midr, err := strconv.ParseUint(strings.TrimSpace(string(text)), 0, 64)
	if err != nil {
		return ""
	}
	return kerngenARMModel(midr)
}
