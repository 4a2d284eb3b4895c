package kernel

// basics are short flat loops, each of which needs one step of a pass or of lowering. They cost little to check.
var basics = family{spare: 2, shapes: []shape{
	// Conditional stores that are forwarded, merged or kept in a register.
	{1, "for i := range N {\nif X[i] > Y[i] {\nOUT[i] = A\n}\nAUX[i] = OUT[i]\nif X[i]&1 == 0 {\nOUT[i] = B\n}\n}"},
	{1, "for i := range N {\nif X[i] > Y[i] {\nOUT[K] = X[i]\n}\n}"},
	{1, "for i := N - 1; i >= 0; i-- {\nif X[i] > A {\nOUT[i] = Y[i]\n}\n}"},
	{1, "for i := range N / 2 {\nif X[i]&1 == 0 {\nOUT[2*i] = OUT[2*i+1]\n}\n}"},
	// Stores to some fields of a group.
	{1, "for i := range N / 4 {\nOUT[«2|3|4»*i«|+1»] «=|+=» X[i]\n}"},
	{1, "for i := «0; i+4 <= N; i += «3|4»|N - 4; i >= 0; i -= «3|4»» {\nOUT[i] ^= A\n" +
		"if «X[i] > B|OUT[i+1] > B|true» {\nOUT[i+2] «^= A|= B»\n}\n}"},
	// Exits, filters, scans and picks.
	{1, "for i := range N {\nif X[i] == 7 {\nbreak\n}\nOUT[i] = X[INDICES[i]]\nR += Y[i]\n}"},
	{1, "k := 0\nfor i := range N {\nif X[i] > Y[i] {\nOUT[k] = X[i]\nk++\n}\n}\nR = T(k)"},
	{1, "var s uint64\nfor i := range N {\ns += uint64(BYTES[i]) + LONGS[i]\nOUT[i] = T(s)\n}"},
	{1, "at := -1\nfor i := range N {\nif v := X[i] & 7; v >= R {\nR, at = v, i\n}\n}\nOUT[0] = T(at)"},
	{1, "at := -1\nfor i := range N {\nif BYTES[i] == 3 {\nat = i\n}\n}\nR = T(at)"},
	// Values at the ends of their ranges, in lanes that are narrowed to fit.
	{1, "for i := range N {\nv := int32(BYTES[i])\nOUT[i] = T(v&5|v>>4&10) + T((v-128)%7) + T((v-128)>>(v&3))\n}"},
	{1, "for i := range N {\nOUT[i] = T(bits.LeadingZeros32(WORDS[i]) + bits.OnesCount8(BYTES[i]))\n}"},
	{1, "for i := range N {\nOUT[i] = T(uint8((WORDS[i] + uint32(BYTES[i])) >> «5|11»))\n}"},
	{1, "for i := range N {\nv, by := BYTES[i], WORDS[i]&31\n" +
		"OUT[i] = T(uint8(uint32(v)<<by) ^ uint8(int32(int8(v))>>by))\n}"},
	{1, "for i := range N {\nOUT[i] = T(int32(BYTES[i]&127)+1000-int32(BYTES[i+1]&127)) >> 1\n}"},
	{1, "for i := range N {\nOUT[i] = X[-(i-N)] + T(-i)\n}"},
	{1, "for i := range N / 3 {\nOUT[i] = X[(i*«2|STEP|3»«|+S|-1»)«/|/|%»«3|7|STEP»]\n}"},
	// Operations that some targets lack.
	{1, "for i := range N {\nif u, v := LONGS[i], LONGS[i+1]; u < v {\nOUT[i] = T(u * v >> 32)\n}\n}"},
	{1, "for i := range N {\nOUT[i] = T(int64(LONGS[i])>>«7|60») + T(int8(BYTES[i])>>3)\n}"},
}}

// fixedSums must have the same bits on every target, wherever its loads have to end.
var fixedSums = family{reproducible: true, shapes: []shape{
	{1, "for i := 0; i < (N/4)&^«15|31»; i++ {\nR += X[«2|3|4»*i] / UNITS[i]\n}"},
}}
