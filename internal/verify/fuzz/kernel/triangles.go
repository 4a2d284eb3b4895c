package kernel

// matrixPhrases walk the triangles of square matrices, whose first or last rows may be empty.
var matrixPhrases = map[string][]string{
	"FOR_I": {"for i := range Q", "for i := «0|1|2»; i < Q«||-1»; i++", "for i := Q - 1; i «>=|>» 0; i--"},
	"FOR_J": {
		"for j := range i", "for j := «0|0|1»; j «<|<=» i; j++", "for j := i«|+1|+1|+2»; j < Q; j++",
		"for j := i«|-1»; j >= 0; j--", "for j := Q - 1; j «>|>=» i; j--", "for j := 0; j < Q-i«|-1»; j++",
		"for j := «0; j < i-LAG; j++|0; j < min(i, C); j++|0; j < i; j += 2|Q - i; j < Q; j++|0; j < min(i+S, Q); j++»",
	},
	"FOR_K": {
		"for k := 0; k «<|<=» «i|j|j»; k++", "for k := «i|j»«|+1»; k < Q; k++", "for k := j«|+1»; k < i; k++",
		"for k := «i|j» - 1; k >= 0; k--", "for k := range «Q|i - j»",
	},
	"ALL_I": {"for i := range Q", "for i := Q - 1; i >= 0; i--"},
	"ALL_J": {"for j := 1; j < Q; j++", "for j := 1; j < Q; j++", "for j := Q - 1; j > 0; j--"},
	"IJ":    {"i*P+j", "i*P+j", "j*P+i"},
	"IK":    {"i*P+k", "i*P+k", "k*P+i"},
	"JK":    {"j*P+k", "k*P+j"},
	"TERM":  {"SRC[IJ]", "T(SRC[IJ] * W[j])", "W[«j|j|Q-1-j»]", "T(W[i] * W[j])", "T(j)"},
	"SET":   {"=", "+=", "-="},
}

// triangles have inner limits that move with the outer counters.
var triangles = family{phrases: matrixPhrases, floats: true, shapes: []shape{
	{2, "FOR_I {\nFOR_J {\nMAT[IJ] SET TERM\n}\n}"},
	{2, "FOR_I {\nFOR_J {\nif TERM > A {\nMAT[IJ] SET TERM\n}\n}\n}"},
	{2, "FOR_I {\nFOR_J {\n«R += TERM|R = max(R, TERM)|VEC[j] += TERM|VEC[i] += TERM»\n}\n}"},
	{2, "FOR_I {\nvar s T\nFOR_J {\ns «+=|+=|= T(s*3) +» TERM\n}\n«VEC[i]|MAT[i*P+i]» = s\n}"},
	{2, "FOR_I {\nFOR_J {\n«R += W[i-j]|VEC[i] += W[j] - W[i-j]|R += SRC[i*(i+1)/2+j]|R += SRC[i+j]»\n}\n}"},
	{2, "FOR_I {\nFOR_J {\nVEC[j] += TERM\n}\nFOR_J {\nMAT[IJ] = «TERM|VEC[j]»\n}\n}"},
	// Only the longer rows reach a cell that they have stored, or the row beside them.
	{2, "for i := range Q {\nfor j := range i {\nVEC[j] = T(W[j]*3) + T(i)\n}\n}"},
	{2, "for i := range Q / 2 {\nfor j := range i {\n«MAT[j+S] = MAT[j]|MAT[i*S+j] = MAT[i*S+j]» + W[i]\n}\n}"},
	// One triangle is made from the other.
	{2, "FOR_I {\nFOR_J {\n«MAT[i*P+j] SET MAT[j*P+i]|MAT[j*P+i] SET MAT[i*P+j]»\n}\n}"},
	{2, "FOR_I {\nFOR_J {\nMAT[i*P+j], MAT[j*P+i] = MAT[j*P+i], MAT[i*P+j]\n}\n}"},
	// Substitution: a cell accumulates while its array is read or written elsewhere.
	{2, "FOR_I {\nFOR_J {\nVEC[i] -= T(SRC[IJ] * VEC[j])\n}\n«|VEC[i] += W[i]»\n}"},
	{2, "FOR_I {\nFOR_J {\nVEC[j] -= T(SRC[IJ] * VEC[i])\n}\n}"},
	{2, "FOR_I {\nFOR_J {\nif VEC[j] > «A|VEC[i]» {\nVEC[i] «=|+=» VEC[j]\n}\n}\n}"},
	{2, "FOR_I {\nFOR_J {\nMAT[i*P+i] -= T(MAT[IJ] * «A|MAT[IJ]»)\n«|MAT[IJ] = W[j]»\n}\n}"},
	// Three deep, as in LU and Cholesky.
	{3, "FOR_I {\nFOR_J {\nFOR_K {\nMAT[i*P+j] -= T(MAT[i*P+k] * MAT[JK])\n}\n«|MAT[i*P+j] += MAT[j*P+j]»\n}\n}"},
	{3, "FOR_I {\nFOR_J {\nFOR_K {\nMAT[JK] -= T(MAT[IJ] * MAT[IK])\n}\n}\n}"},
	{3, "FOR_I {\nFOR_J {\nFOR_K {\n«R|MAT[IJ]|MAT[IK]|VEC[k]» += T(SRC[IK] * SRC[JK])\n}\n}\n}"},
	{3, "FOR_I {\nFOR_J {\ns := MAT[i*P+j]\nFOR_K {\ns -= T(«MAT|SRC»[IK] * «MAT|SRC»[JK])\n}\nMAT[i*P+j] = s\n}\n}"},
}}
