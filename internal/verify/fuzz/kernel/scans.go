package kernel

// scans carry values that are prefixes only after some algebra, or place their stores by a count.
var scans = family{
	floats: true,
	spare:  2,
	phrases: map[string][]string{
		"FRESH":   {"BYTES[i]&«1|3|15» == 0", "X[i] > Y[i]", "RARE[i] == 100"},
		"COMBINE": {"R «+=|-=|^=|*=» X[i]", "R++", "R = «min|max»(R, X[i])", "if X[i] «<|>» R {\nR = X[i]\n}"},
		"SHOW":    {"OUT[i] = R", "OUT[i] = R", "AUX[0] = max(AUX[0], R)", ""},
		"WIDE":    {"int32", "int32", "int64"},
		"SMALL":   {"«1|3|4095|4096»", "wide(int8(BYTES[i]))", "wide(X[i]^1)"},
		"BOUND":   {"0", "wide(BYTES[i+1])", "wide(Y[i]^1)", "wide(WORDS[i] >> «1|2|3»)", "wide(LONGS[i] >> «1|2|3»)"},
		"PUT":     {"OUT[k] = «X[i]|Y[i]|A»\nk++"},
	},
	shapes: []shape{
		// Some iterations start afresh.
		{1, "for i := range N {\nif FRESH {\nR = «Y[i]|0|X[i]»\n} else {\nCOMBINE\n}\nSHOW\n}"},
		{1, "for i := range N {\nif FRESH {\nR = «Y[i]|A»\n}\n«|OUT[i] = R»\nCOMBINE\n«|COMBINE»\nAUX[i] = R\n}"},
		{1, "for i := range N {\nif FRESH || X[i] «<|>» R {\nR = X[i]\n}\nSHOW\n}"},
		{1, "u, v := A, B\nfor i := range N {\nif X[i] > u {\nu, v = X[i], u\n} else if X[i] > v {\nv = X[i]\n}\n}\n" +
			"OUT[0], R = u, v"},
		// A sum that is bounded from one side, near where it would wrap.
		{1, "type wide = WIDE\nd := wide(«0|A»)\nfor i := range N {\n" +
			"d = «min|max»(d «+|-» SMALL, BOUND)«|| + SMALL»\n" +
			"«OUT[i] = T(d)|R = max(R, T(d)+X[i])|_ = i»\n}\nR += T(d)"},
		{1, "type wide = WIDE\nvar d wide\nfor i := range N {\nif FRESH {\nd «= BOUND|+= SMALL»\n}\n" +
			"if d += SMALL; d < BOUND {\nd = «0|BOUND»\n}\nOUT[i] = T(d)\n}"},
		// As many sums as the lag, which may be a variable.
		{1, "for i := 8; i < N; i++ {\nOUT[i] «+=|^=|= X[i] +|= -X[i] +» OUT[i-«2|3|4|5|7»]\n«||R += OUT[i-«1|2»]»\n}"},
		{1, "u, v, w := A, B, A\nfor i := range N {\nOUT[i] = «u|v|w»\n" +
			"u, v, w = «w + X[i]|max(w, X[i])|w + v», u, v\n}\n" +
			"R = u - v*3 + w*5"},
		{1, "type narrow = uint«8|16»\nvar u, v, w, x, y narrow\nfor i := range N {\n" +
			"u, v, w, x, y = y+narrow(X[i]^1), u, v, w, x\nOUT[i] = T(«u|w»)\n}\nR = T(v) + T(y)"},
		{1, "for i := STEP; i < N; i++ {\nOUT[i] += OUT[i-STEP]\n}"},
		// An iteration has several outputs.
		{1, "k := 0\nfor i := range N / «2|3» {\n«|PUT»\nif FRESH {\nPUT\n«|PUT|if X[i] > A {\n" +
			"PUT\n}»\n}\n}\nR = T(k)"},
		{1, "k := 0\nfor i := range N / 4 {\nif FRESH {\nOUT[k], OUT[k+«1|1|2»] = X[i], Y[i]\n" +
			"k += «2|2|3»\n} else {\n" +
			"PUT\n}\n«||AUX[i] = T(k)»\n}\nR = T(k)"},
	},
}
