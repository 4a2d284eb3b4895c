package kernel

// hazards each aim at one mistake. Their indices reach C*C past N.
var hazards = family{spare: 1700, shapes: []shape{
	// An inner loop that is too long to be unrolled, which may be called in place.
	{2, "for range N {\nR = R*3 + 1\nfor j := range C {\nOUT[j] = X[j] + R\n}\n}"},
	{2, "for i := range N {\nvar s T\nfor j := range C {\nv := X[j] + Y[i]\nOUT[j] = v\ns += v\n}\nR ^= s\n}"},
	// Indices and counts that may wrap.
	{1, "for i := range N {\nOUT[i] = X[S+i] + X[S+i+C]\n}"},
	{1, "for i := range N {\nR += X[S+i] ^ X[S+i+C*C]\n}"},
	{2, "for i := range N {\nfor j := range C {\nR += X[j] * ROWS[i][S]\n}\n}"},
	{2, "for i := range N {\nfor j := range S + i&1 {\nR += X[j] ^ Y[i]\n}\n}"},
	{1, "for i := range N {\nOUT[i] = X[i*HUGE] + Y[i+HUGE+HUGE]\n}"},
	{2, "for i := range N {\nvar s T\nfor j := range N {\ns = s*3 + X[int(uint8(Y[i]))+j*HUGE]\n}\nOUT[i] = s\n}"},
	{2, "for i := range N {\nfor j := range N {\nR += X[int(uint8(Y[i]))+j*HUGE]\n}\n}"},
	{2, "for i := range N {\nfor j := range C {\nR += X[j] * ROWS[i][S|(1<<63-2)]\n}\n}"},
	{2, "for i := range N {\nfor j := range int(BYTES[i])<<63 + «0|1|2» {\nR += X[j] ^ Y[i]\n}\n}"},
	{2, "for i := range N {\nvar s T\nfor j := int(BYTES[i])&7 | int(uint(-int(BYTES[i]/250))>>1); j >= 0; j-- {\n" +
		"s += X[j]\n}\nOUT[i] = s\n}"},
	// A store may change an element that has been picked.
	{1, "best := 0\nfor i := range N {\nif X[i] > X[best] {\nbest = i\n}\nOUT[i] = Y[i]\n}\nR = T(best)"},
	// The last evaluation of a condition may be out of range.
	{2, "for i := range N {\nj := 0\nfor j < C && X[int(uint8(Y[i]))+j]&3 != 0 {\nj++\n}\nOUT[i] = T(j)\n}"},
	// One element under two spellings.
	{1, "for i := range N {\nOUT[i] = X[i]\nR += OUT[int32(i)]\n}"},
	{1, "for i := range N {\nAUX[i] = 0\nOUT[i] = X[i]\nR += OUT[i+int(AUX[i])]\n}"},
	// Streams of one array that meet within an iteration of a loop that stays a loop.
	{2, "for i := range N {\nOUT[i] = Y[i]\nv := OUT[S]\nR = R*3 + v\nfor j := range C {\nAUX[j] += X[j] + v\n}\n}"},
	// Rows that a store and a load share, in a tile whose rows carry a value.
	{2, "for i := range N & 31 {\nOUT[i] = R\nfor j := range C {\nAUX[i*C+j] = OUT[i] * X[j]\n}\nR = R*3 + 1\n}"},
	// Rows of one array that draw nearer.
	{2, "for i := range N & 15 {\nfor j := range C {\nOUT[i*C+j] += OUT[S*C+j+1]\n}\n}"},
	// A store through a slice that an inner loop consumes.
	{2, "for i := range N & 31 {\nw := OUT[i*C:]\nfor j := range C {\nw[0] = A\nR += X[i*C+j]\nw = w[1:]\n}\n}"},
	{2, "for i := range N & 31 {\nw := OUT[i*C:]\nfor range S & 31 {\nw[0] = X[i]\nw = w[1:]\n}\n" +
		"if OUT[i*C]&7 == 3 {\nbreak\n}\n}"},
	// The rows are strings, in structs of a slice header's size.
	{2, "var texts [40]struct {\nid int\nname string\n}\nfor i := range texts {\n" +
		"texts[i].name = \"a quick brown fox jumps over the lazy dog\"[:41-i/39*(S&31)]\n}\n" +
		"rest := texts[:N%41]\nfor i := range rest {\nfor j := range N & 31 {\nR += T(rest[i].name[j])\n}\n}"},
	// The index is compared with itself, by way of the data.
	{1, "for i := range N {\nif v := int(LONGS[i]); v+i > v {\nOUT[i] = A\n}\n}"},
	// The condition's last evaluation may panic.
	{1, "w := X[:N]\nfor i := 0; len(w[i:]) > 0; i += «2|3» {\nR += w[i] * w[i]\n}"},
	{2, "w := X[:N+C-«1|1|0»]\nfor i := 0; FITS(w, i, C) && i < N; i++ {\nR += Y[i] * Y[i] * Y[i+1]\n}"},
	// A store to one field, beside sums of others.
	{1, "var u, v T\nfor i := range N / 4 {\nif X[4*i+2] > A {\nOUT[4*i+«3|0|1»] = X[4*i+2]\n}\n" +
		"u += X[4*i]\nv += X[4*i+«1|3»]\n}\nR = u ^ v"},
	// Fields of a stream that may straddle its groups.
	{1, "for i := range N / 4 {\nu, v, w := OUT[4*i], OUT[4*i+2], OUT[4*i+4]\n" +
		"OUT[4*i+«3|3|3|NEAR»] = u + v\nOUT[4*i+5] = w\n}"},
	// Dependences at a constant distance, either way.
	{1, "for i := range N {\nOUT[i+C] = OUT[i] + X[i]\n}"},
	{1, "for i := N - 1; i >= 0; i-- {\nOUT[i] = OUT[i+C] + X[i]\n}"},
	{2, "for k := range N & 7 {\nfor j := range N {\nOUT[j] += OUT[j+NEAR] * X[k]\n}\n}"},
	// In place, each step of the inner loop loads what the one before has stored.
	{2, "for i := range N {\nfor j := range S & 3 {\nOUT[i] = X[i]*3 + Y[j]\n}\n}"},
	// An index that follows a conditional counter, in lanes that repeat earlier iterations.
	{2, "for range N & 3 {\nk := 0\nvar s T\nfor j := range N {\ns += X[j-k]\nif uint8(Y[j]) != 0 {\nk++\n}\n}\n" +
		"R = R*31 + s\n}"},
	// A table that may be shorter than its type allows.
	{1, "for i := range N {\nOUT[i] = T((*[16]uint8)(BYTES)[X[i]&7])\n}"},
	{1, "w := X[len(X)-«16|16|15|9»:]\nfor i := range N {\nOUT[i] = w[«Y[i]&15|BYTES[i]>>4|(i+S)&15»]\n}"},
	// A shift whose count is past the narrow lanes that hold its operand.
	{1, "for i := range N {\nOUT[i] = T(uint8(uint32(BYTES[i]) >> (uint32(BYTES[i+1]) & 31)))\n}"},
	// A cell that an inner loop updates, at an index that is not affine.
	{2, "for i := range N & 31 {\nfor j := range N {\nOUT[i*i] += X[j]\n}\n}"},
	// A last match whose index comes from a counter that wraps.
	{1, "seq, last := uint32(S-9), -1\nfor range N {\nif at := int(seq - uint32(S-9)); X[at]&15 == 1 {\n" +
		"last = at\n}\nseq++\n}\nR = T(last)"},
	// Fields that are used before, in and after an inner loop.
	{2, "for i := range N / 2 {\nOUT[2*i+NEAR&1] += OUT[2*i+1]\nvar s T\nfor k := range S & 3 {\n" +
		"s = s*3 + OUT[2*i]*X[k]\n}\nAUX[i] = s + OUT[2*i+1]\nOUT[2*i+1] = s\n}"},
	// The same, where what the inner loop does is thrown away.
	{2, "for i := range N / 2 {\nOUT[2*i] = OUT[2*i+1] + 1\nfor k := range S & 3 {\n" +
		"OUT[2*i+1] += OUT[2*i] * X[k]\n}\nOUT[2*i+1] = OUT[2*i] * 3\n}"},
	// An inner loop with two limits, one of which depends on the data.
	{2, "for i := range N {\nmost := 0\nif X[i] > A {\nmost = C\n}\nfor j := range min(most, S) {\n" +
		"OUT[i] = OUT[i]*31 + Y[j]\n}\n}"},
	// A row that may be empty or missing, and that only a branch uses.
	{1, "for i := range N {\nif j := int(int8(X[i])); j > 120 {\nOUT[i] = ROWS[S&3][j]\n}\n}"},
	// A load whose index turns out to be fixed, in a slice that may not exist.
	{1, "for i := range N {\nw := X[S : S+1]\nOUT[i] += w[int(BYTES[i])/300]\n}"},
	// Rows that the guard walks, in a loop that a check may skip.
	{2, "for i := range N & 31 {\nvar s T\nfor j := range C {\n" +
		"s += ROWS[j][i] * X[int(BYTES[i])+j]\n}\nOUT[i] = s\n}"},
	// An exit in the middle of a vector of fields.
	{1, "for i := range N / 2 {\nif X[i]&31 == 7 {\nbreak\n}\nOUT[2*i] += A\nOUT[2*i+1] -= X[i]\n}"},
	// Intervals, which may be empty or hold everything.
	{1, "for i := range N {\nif v := X[i]; A «<|<|<=» v && v «<|<|<=» B {\nR++\n}\n}"},
	{1, "for i := range N {\nif v := X[i] & 15; A&7 «<|<|<=» v && v «<|<|<=» B&15 {\nR++\n}\n}"},
	{1, "for i := range N {\nif v := X[i]; v «<|<|<=» A || B «<|<|<=» v {\nOUT[i] = v\n}\n}"},
	// A pick that starts from the data, and whose element is used for more than the comparison.
	{2, "for i := range N {\nbest, s := int(INDICES[i]), T(0)\nfor j := range N & 31 {\n" +
		"s = s*3 + QUADS[best][j&3]\nif «QUADS[j][0]|X[i]» > QUADS[best][0] {\nbest = j\n}\n}\nOUT[i] = s\n}"},
	{2, "for i := range S & 15 {\nbest, s := 0, T(0)\nfor j := range N {\ns += ROWS[best][i]\n" +
		"if «len(ROWS[j]) > len(ROWS[best])|ROWS[j][0] > ROWS[best][0]» {\nbest = j\n}\n}\nOUT[i] = s\n}"},
	// A load that is the same for all lanes, in a loop that the rows of a tile leave at different times.
	{3, "for i := range N & 15 {\nat, s := int(INDICES[i]), T(0)\nfor j := range N & 31 {\nvar t T\n" +
		"for k := range int(COUNTS[i*(N&31)+j]) {\nt = t*3 + X[at+k]\n}\ns += t\n}\nOUT[i] = s\n}"},
	// An inner loop whose result is overwritten, and which looks up what was just stored.
	{2, "for i := range N {\nAUX[i] = X[i] + 1\nfor range S & 3 {\nOUT[i] += Y[uint8(AUX[i])«|&7»]\n}\n" +
		"OUT[i] = AUX[i] * 3\n}"},
	// Fields of one stream whose offsets are spelt differently.
	{1, "k := uint(S)\nfor i := range N / 2 {\nu, v := OUT[2*i+int(k)], OUT[2*i+int(k)+1]\n" +
		"OUT[2*i+int(k+1)] = u - v\nOUT[2*i+int(k)] = u + v\n}"},
	{1, "for i := range N / 2 {\nu, v := OUT[2*i+2*S], OUT[2*i+2*S+1]\nOUT[2*i+S<<1+1] = u - v\n" +
		"OUT[2*i+2*S] = u + v\n}"},
	// A condition that loads and divides, up to the end of its slice.
	{2, "w := X[len(X)-S&7:]\nfor i := range N {\nj := 0\nfor j < len(w) && int(w[j])/(int(Y[i])|1) < «10|C» {\n" +
		"j++\n}\nOUT[i] = T(j)\n}"},
	// A cell that only some iterations read, as a value or as an offset.
	{1, "for i := range N {\nif RARE[i] == 100 {\n«R = X[S]|OUT[i] = X[i+int(COUNTS[0])]»\n}\n}"},
	// An index that a costly arm computes, and that is wild where the arm's loads are zero.
	{1, "for i := range N {\nv := Y[i]\nif RARE[i] == 100 {\n" +
		"q := int32(float32(WORDS[i]&255) / float32(COUNTS[i]+1) / float32(COUNTS[i+1]+1) / 3)\n" +
		"v = X[«q|q&255» + (min(int32(BYTES[i]), 1)-1)*5000]\n}\nOUT[i] = v\n}"},
	// A cell that only a costly arm uses, and that another branch stores to.
	{1, "for i := range N {\nseldom, v := RARE[i] == 100, OUT[i]\nvar s T\nif seldom {\n" +
		"s = T(int32(float32(uint8(v)) / float32(COUNTS[i]+1) / float32(COUNTS[i+1]+1) / 3))\n}\n" +
		"AUX[i] = s\nif X[i] > A {\nOUT[i] = B\n}\n}"},
	// A store whose check depends on the data, so that its cell need not exist.
	{1, "w := OUT[len(OUT)-4*N+«0|1|3»:]\nfor i := range N {\nv := w[4*i]\nif RARE[i] == 100 {\nbreak\n}\n" +
		"w[4*i:][:COUNTS[i]|4][3] = v\n}"},
	{1, "for i := range N / 4 {\nif v := X[i]; v > 0 {\n(*[4]T)(OUT[4*i:][:v&7|4])[NEAR&3] = v\n}\n}"},
	{2, "for i := range N / 4 {\nfor j := range S & 3 {\nif v := X[i]; v > Y[j] {\n" +
		"p := (*[4]T)(OUT[4*i:][:v&7|4])\np[0] = p[0]*3 + Y[j]\n}\n}\n}"},
	// An inner limit that is the same for all lanes, and comes from an earlier inner loop.
	{2, "for i := range N {\nm := 0\nfor k := range S & 31 {\nm += int(Y[k] & 1)\n}\ns := X[i]\n" +
		"for range m {\ns = s*3 + 1\n}\nOUT[i] = s\n}"},
}}
