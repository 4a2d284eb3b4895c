package kernel

// serial holds recurrences that only scalar code can run, and the control flow that a plain copy of a loop must keep.
var serial = family{
	floats: true,
	phrases: map[string][]string{
		"FOR_I": {"for i := range N", "for i := range X", "for i := N - 1; i >= 0; i--", "for i := 1; i < N; i += 2"},
		"NEXT": {
			"T(R*A) + X[i]", "T(R*31) + T(X[i]*Y[i])", "(R ^ X[i]) * 101", "R<<1 ^ R>>3 + X[i]",
			"max(R+X[i], 0)", "min(R, X[i]) + Y[i]", "X[i] - R", "X[i] ^ Y[uint(R)%uint(len(Y))]",
		},
		"COSTLY": {"T((R+X[i])*(R-Y[i])) + T((X[i]-A)*(Y[i]+B)) - T(T(R*Y[i])*X[i]) + max(T(R*B), Y[i]) - min(R, A)"},
		"SELDOM": {"RARE[i] == 100", "RARE[i] > «97|90»"},
		"GOES":   {"X[j]&«1|7|63» != 0", "RARE[j] < «100|98|80»"},
	},
	shapes: []shape{
		{1, "FOR_I {\nR = NEXT\n«|OUT[i] = R|AUX[i] += R»\n}"},
		{1, "FOR_I {\nOUT[i] = R + X[i] + Y[i]\nR = NEXT\nR = NEXT\n}"},
		{1, "u, v := A, B\nFOR_I {\nu, v = «v|v - Y[i]», T(u*A) + «v|X[i]»\nOUT[i] = v\n}\nR = u - v"},
		{1, "FOR_I {\nif «R > X[i]|SELDOM» {\n«R -= Y[i]|continue|break»\n}\nR = NEXT\n}"},
		{1, "FOR_I {\nOUT[INDICES[i]] «+= X[i]|= OUT[i] + A»\n}"},
		{2, "for k := range S & 7 {\nFOR_I {\nR = NEXT\n}\nOUT[k] = R\n}"},
		// Scalar code beats Go's own where it saves a trip through memory, or many checks.
		{1, "for i := «1|2»; i < N; i++ {\nOUT[i] = «X[i] &^|X[i] -» OUT[i-1] + Y[i]\n}"},
		{1, "for i := 2; i < N; i++ {\nOUT[i] = «max(OUT[i-1]+X[i], 0)|OUT[i-1]>>1 ^ X[i]|OUT[i-1] - OUT[i-2]»\n}"},
		{1, "for i := N - 2; i >= 0; i-- {\nOUT[i] = X[i] - T(Y[i]*OUT[i+1])\n«|AUX[i] = OUT[i] + AUX[i+1]»\n}"},
		{1, "FOR_I {\nOUT[K] = «X[i] - OUT[K]|OUT[K]>>1 ^ X[i]|X[i] &^ OUT[K]»\n«|AUX[i] = OUT[K]»\n}"},
		{1, "for i := 2; i < N-2; i++ {\nR = X[i-2] + X[i-1] + X[i+1] + X[i+2] + Y[i-1] + Y[i] + Y[i+1] - R\n}"},
		// Lanes pay for what is not on the cycle.
		{1, "u := A\nFOR_I {\n«|u = X[i-i%2]»\nOUT[i] = COSTLY + u\nR = NEXT\n" +
			"«|u += R|u = max(u, R)|u = R»\n}\nR += u"},
		{1, "u := A\nFOR_I {\n«if SELDOM {\nbreak\n}||»\n" +
			"u, R = «X[i]|u + X[i]|R», «NEXT|R>>1 - u»\nAUX[i] = COSTLY\n}\nR += u"},
		// Labels, and loops with no condition.
		{1, "scan:\nFOR_I {\nswitch {\ncase SELDOM:\nbreak scan\ncase X[i] > A:\ncontinue scan\n}\nOUT[i] = NEXT\n}"},
		{1, "i := 0\nfor {\nif i >= N {\nbreak\n}\nOUT[i] = NEXT\ni++\n}\nR += T(i)"},
		{1, "for i := 0; ; i++ {\nif i >= N || SELDOM {\nR += T(i)\nbreak\n}\nR «+= X[i]|= NEXT»\n}"},
		{2, "rows:\nfor i := range N {\nfor j := i; j < N; j++ {\nif !(GOES) {\nOUT[i] = T(j)\n" +
			"«continue|continue|break» rows\n}\nR += Y[j]\n}\nOUT[i] = A\n}"},
		// Nested loops that end on their data.
		{2, "for j := 0; j < N; j++ {\nfrom := j\nfor j < N && GOES {\nj++\n}\nOUT[from] = T(j)\n}"},
		{2, "j := 0\nfor j < N {\nfor j < N && GOES {\nj++\n}\nR = R*3 + T(j)\n" +
			"for j < N && GOES {\nR += Y[j]\nj++\n}\nj++\n}"},
		{3, "j := 0\nwords:\nfor {\nfor {\nfor j < N && GOES {\nj++\n}\nif j++; j >= N {\nbreak words\n}\n" +
			"if !(GOES) {\nbreak\n}\nOUT[j] = R\n}\nR += T(j)\n}"},
		{2, "for i := range N {\nv, j := OUT[i], i\nfor ; j > 0 && OUT[j-1] > v; j-- {\nOUT[j] = OUT[j-1]\n}\n" +
			"OUT[j] = v\n}"},
	},
}
