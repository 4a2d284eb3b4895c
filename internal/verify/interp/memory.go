package interp

import (
	"bytes"
	"slices"
)

// PageSize is the smallest of any target.
const PageSize = 4096

// Memory is some regions, between which nothing is mapped.
type Memory struct {
	Regions []*Region
	log     []logged // the stores of the current iteration of the outermost loop
}

// Region is an allocation: an array, several that overlap, or temporary space.
type Region struct {
	Name    string
	Address int64
	Data    []byte
	Uses    []Use // of each byte
}

// Use is a set of things that have been done to a byte.
type Use uint8

// The uses.
const (
	Read       Use = 1 << iota
	SurelyRead     // by a load that is marked Sure
	Stored         // even in an iteration that was then stopped
	Changed        // by a store of another value
)

// logged is a cell as it was before a store.
type logged struct {
	cell []byte
	old  int64
}

// Add maps a region that starts some bytes into a page, with unmapped pages around it.
func (m *Memory) Add(name string, data []byte, offset int) *Region {
	page := int64(1 << 20)
	if len(m.Regions) > 0 {
		page = m.Regions[len(m.Regions)-1].end()/PageSize + 4
	}
	r := &Region{name, page*PageSize + int64(offset), data, make([]Use, len(data))}
	m.Regions = append(m.Regions, r)
	return r
}

// Clone returns a memory with the same contents, none of which has been used.
func (m *Memory) Clone() *Memory {
	clone := &Memory{}
	for _, r := range m.Regions {
		clone.Regions = append(clone.Regions, &Region{r.Name, r.Address, bytes.Clone(r.Data), make([]Use, len(r.Data))})
	}
	return clone
}

func (r *Region) end() int64 { return r.Address + int64(len(r.Data)) }

// find returns the region that holds some bytes, or nil.
func (m *Memory) find(address int64, size int) *Region {
	for _, r := range m.Regions {
		if r.Address <= address && address <= r.end()-int64(size) {
			return r
		}
	}
	return nil
}

// mapped reports whether an address lies in a page that holds some of a region.
func (m *Memory) mapped(address int64) bool {
	page := address &^ (PageSize - 1)
	return slices.ContainsFunc(m.Regions, func(r *Region) bool {
		return len(r.Data) > 0 && r.Address < page+PageSize && page < r.end()
	})
}

// commit makes the stores so far final.
func (m *Memory) commit() { m.log = m.log[:0] }

// undo takes back the stores that are not final.
func (m *Memory) undo() {
	for _, entry := range slices.Backward(m.log) {
		Encode(entry.cell, entry.old)
	}
	m.commit()
}

// Decode returns the little-endian integer in some bytes.
func Decode(data []byte) (x int64) {
	for i, b := range data {
		x |= int64(b) << (8 * i)
	}
	return x
}

// Encode fills some bytes with the low ones of x.
func Encode(data []byte, x int64) {
	for i := range data {
		data[i] = byte(x >> (8 * i))
	}
}
