//go:build arm64 && (linux || windows) && !purego

package tuned

import "strconv"

// kerngenARMModel returns the implementer and part number in the register MIDR_EL1, as in "arm64-41-d0c".
func kerngenARMModel(midr uint64) string {
	digits := strconv.FormatUint(1<<32|uint64(uint32(midr)), 16)[1:] // the added bit keeps leading zeros
	return "arm64-" + digits[:2] + "-" + digits[4:7]
}
