//go:build gc && !purego

package tuned

import (
	"encoding/binary"
	"strconv"
)

func kerngenCPUID(leaf uint32) (a, b, c, d uint32)

// kerngenModel returns the vendor, family and model, as in "AuthenticAMD-25-1".
func kerngenModel() string {
	_, b, c, d := kerngenCPUID(0)
	var vendor []byte
	for _, letters := range []uint32{b, d, c} {
		vendor = binary.LittleEndian.AppendUint32(vendor, letters)
	}
	id, _, _, _ := kerngenCPUID(1)
	family, model := id>>8&15, id>>4&15
	if family == 15 {
		family += id >> 20 & 255
	}
	if family >= 6 {
		model |= id >> 16 & 15 << 4
	}
	return string(vendor) + "-" + strconv.Itoa(int(family)) + "-" + strconv.Itoa(int(model))
}
