//go:build kerngen_gpu

package gpu

import (
	"bytes"
	"unsafe"
)

// kerngenSpan is a range of offsets in bytes. The zero span is the only empty one.
type kerngenSpan struct{ low, high int64 }

func (s kerngenSpan) size() int64 { return s.high - s.low }

func (s kerngenSpan) within(size int64) kerngenSpan {
	if s.low < 0 {
		s.low = 0
	}
	if s.high > size {
		s.high = size
	}
	if s.low >= s.high {
		return kerngenSpan{}
	}
	return s
}

// cover returns the least span that holds both.
func (s kerngenSpan) cover(t kerngenSpan) kerngenSpan {
	if s.size() == 0 || t.size() > 0 && t.low < s.low {
		s, t = t, s
	}
	if t.high > s.high {
		s.high = t.high
	}
	return s
}

// kerngenArray is an array that a loop uses, and where it is on the device.
type kerngenArray struct {
	host        []byte
	read, write kerngenSpan
	filled      bool // every byte of write is stored

	origin kerngenPlace   // of offset zero, which may lie outside the allocation
	before []byte         // the host's bytes of write, unless filled
	mirror *kerngenMirror // the buffer that holds it, or nil
	backup kerngenPlace   // of write in a buffer, if the launch may have to be undone
}

func kerngenArrayArg(data unsafe.Pointer, size, readLow, readHigh, writeLow, writeHigh int64, filled bool) kerngenArg {
	if data == nil {
		size = 0
	}
	write := kerngenSpan{writeLow, writeHigh}
	return kerngenArg{array: &kerngenArray{
		host:   unsafe.Slice((*byte)(data), size),
		read:   kerngenSpan{readLow, readHigh}.within(size),
		write:  write.within(size),
		filled: filled && write == write.within(size),
	}}
}

func (a *kerngenArray) part(s kerngenSpan) []byte { return a.host[s.low:s.high] }

func kerngenHostAddress(b []byte) int64 { return int64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

// meets reports whether what a loop uses of a overlaps some part of any array.
func (l *kerngenLaunch) meets(a *kerngenArray, part func(*kerngenArray) kerngenSpan) bool {
	own := a.read.cover(a.write)
	for _, b := range l.arrays {
		other, apart := part(b), kerngenHostAddress(b.host)-kerngenHostAddress(a.host)
		if other.size() > 0 && own.low < apart+other.high && apart+other.low < own.high {
			return true
		}
	}
	return false
}

// stage puts the arrays on the device. It returns the kernel's arguments, and whether it writes.
func (l *kerngenLaunch) stage(mirrors []*kerngenMirror, args []kerngenArg) (words []uint64, writes bool) {
	for _, arg := range args {
		if arg.array != nil {
			l.arrays, writes = append(l.arrays, arg.array), writes || arg.array.write.size() > 0
		}
	}
	for _, arg := range args {
		a := arg.array
		if a == nil {
			words = append(words, arg.word)
			continue
		}
		for _, m := range mirrors {
			offset := kerngenHostAddress(a.host) - kerngenHostAddress(m.bytes)
			if 0 <= offset && offset < int64(len(m.bytes)) {
				a.mirror, a.origin = m, kerngenPlace{m.memory, offset}
			}
		}
		if a.mirror != nil {
			l.stageBuffer(a)
		} else {
			l.stageSlice(a)
		}
		words = append(words, uint64(a.origin.memory), uint64(a.origin.offset))
	}
	return words, writes
}

// room gives an array scratch space for a span. Allocations are aligned to
// memory transactions, and offsets keep the alignment of their elements.
func (l *kerngenLaunch) room(s kerngenSpan) kerngenPlace {
	const widest = 8
	start := s.low % widest
	if l.options.Misalign {
		start += 16
	}
	return l.borrow(start + s.size()).plus(start - s.low)
}

func (l *kerngenLaunch) stageSlice(a *kerngenArray) {
	if l.recovers {
		// Copying back must not fault, since the plain loop would have stored only part of it.
		kerngenTouchPages(a.part(a.write), true)
	}
	if l.options.CopyWhole {
		a.read = kerngenSpan{0, int64(len(a.host))}
		a.write, a.filled = a.read, false
	}
	a.origin = l.room(a.read.cover(a.write))
	needed := a.read
	if !a.filled {
		// The device must start from the very bytes that its result is compared with.
		if a.before = bytes.Clone(a.part(a.write)); a.write.cover(a.read) == a.write {
			needed = kerngenSpan{}
		}
	}
	l.send(a.origin.plus(needed.low), l.readable(a.part(needed)))
	l.send(a.origin.plus(a.write.low), a.before)
}

func (l *kerngenLaunch) stageBuffer(a *kerngenArray) {
	a.mirror.toDevice()
	if a.write.size() > 0 {
		if a.mirror.hostStale = !l.failed() || a.mirror.hostStale; l.stops {
			a.backup = l.borrow(a.write.size())
			l.copy(a.backup, a.origin.plus(a.write.low), a.write.size())
		}
	} else if l.meets(a, func(b *kerngenArray) kerngenSpan { return b.write }) {
		// The kernel takes this array for unwritten, so in place it reads a copy.
		own := l.room(a.read)
		l.copy(own.plus(a.read.low), a.origin.plus(a.read.low), a.read.size())
		a.origin = own
	}
}
