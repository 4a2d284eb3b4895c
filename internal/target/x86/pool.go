package x86

import (
	"encoding/binary"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
)

// pool holds constants of one file.
type pool struct {
	name    string
	data    []byte
	offsets map[string]int
}

func newPool(name string) *pool { return &pool{name: name, offsets: map[string]int{}} }

func (p *pool) address(data []byte) operand.Mem {
	if _, ok := p.offsets[string(data)]; !ok {
		p.offsets[string(data)], p.data = len(p.data), append(p.data, data...)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(p.name), p.offsets[string(data)])
}

func (p *pool) addTo(file *avo.File) {
	if len(p.data) == 0 {
		return
	}
	global := avo.NewStaticGlobal(p.name)
	global.Attributes = attr.RODATA | attr.NOPTR
	for word := range slices.Chunk(p.data, 8) {
		global.Append(operand.U64(binary.LittleEndian.Uint64(word)))
	}
	file.AddSection(global)
}
