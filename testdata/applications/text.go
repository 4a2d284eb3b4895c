package applications

import (
	"encoding/binary"
	"math/bits"
)

// Text, codes and packets.

// Networking: the one's-complement sum of big-endian words.
//
//kerngen:kernel
func checksum(packet []byte) uint16 {
	var sum uint64
	for i := 0; i+2 <= len(packet); i += 2 {
		sum += uint64(binary.BigEndian.Uint16(packet[i:]))
	}
	for sum > 0xffff {
		sum = sum>>16 + sum&0xffff
	}
	return ^uint16(sum)
}

// Text: upper-case ASCII, and count what changed.
//
//kerngen:kernel
func upper(dst []byte, s string) (changed int) {
	for i, c := range []byte(s) {
		if 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
			changed++
		}
		dst[i] = c
	}
	return changed
}

// Encoding: two hexadecimal digits for each byte.
//
//kerngen:kernel
func hexEncode(dst, src []byte) {
	const digits = "0123456789abcdef"
	j := 0
	for _, b := range src {
		dst[j], dst[j+1] = digits[b>>4], digits[b&15]
		j += 2
	}
}

// Storage: zigzag-coded differences, and the bits that the largest needs.
//
//kerngen:kernel
func zigzag(dst []uint32, values []int32) int {
	var all uint32
	for i := 1; i < len(values); i++ {
		d := values[i] - values[i-1]
		dst[i-1] = uint32(d<<1 ^ d>>31)
		all |= dst[i-1]
	}
	return bits.Len32(all)
}

// Security: count the tokens that are on no block list.
//
//kerngen:kernel
func countAllowed(tokens, blocked []uint32) (allowed int) {
next:
	for _, token := range tokens {
		for _, b := range blocked {
			if token&15 == b&15 {
				continue next
			}
		}
		allowed++
	}
	return allowed
}

// Text: the first of some words that is not lower case, walking a string.
//
//kerngen:kernel
func skipLowerPairs(s string) string {
	for len(s) > 1 {
		if s[0]&s[1]&0x20 == 0 {
			break
		}
		s = s[2:]
	}
	return s
}
