package kernel

// grids read and write one array, in rows, columns or streams that may or may not stay apart.
var grids = family{phrases: matrixPhrases, floats: true, spare: 2, shapes: []shape{
	// A lane can take a column.
	{2, "ALL_I {\nALL_J {\nMAT[j*P+i] SET «T(MAT[(j-1)*P+i] * A)|MAT[(j-1)*P+i«||+1»]|MAT[i]» + TERM\n}\n}"},
	{2, "ALL_I {\nALL_J {\nMAT[j*P+i] = MAT[«(Q-1-j)|(Q-j)|(j-1)|S»*P+i] + TERM\n}\n}"},
	{2, "ALL_I {\ns := MAT[i]\nALL_J {\ns += MAT[j*P+i]\n}\nALL_J {\nMAT[j*P+i] -= s\n}\n}"},
	{2, "ALL_I {\nALL_J {\nMAT[j*P+i] SET W[j]\n}\nMAT[i*P+«i|i|i+1|i-1|0»] SET W[i]\n}"},
	// The columns fill the pitch. If that were huge and they were empty, the source would never end.
	{2, "if P < 1000 {\nfor i := range «Q|P|P + 1» {\nALL_J {\nMAT[(j-1)*P+i] += MAT[j*P+i]\n" +
		"«|MAT[j*P+i] = W[j]»\n}\n}\n}"},
	{2, "if P < 1000 {\nfor i := range P + «0|1|1» {\nfor j := range Q - 2 {\n" +
		"MAT[j*P+i] = MAT[(j+«1|2»)*P+i] + W[j]\n}\n}\n}"},
	// The last column is the first of the next row, or a column needs its neighbour.
	{2, "for i := 0; i <= S&15; i++ {\nvar s T\nfor j := range Q&3 + 1 {\ns = s*3 + MAT[j*(S&15)+i]\n}\n" +
		"MAT[(Q&3+1)*(S&15)+i] = s\n}"},
	{2, "for i := 1; i < Q; i++ {\nfor j := range Q - 1 {\nMAT[j*Q+i] = MAT[(j+1)*Q+i-1] + W[j]\n}\n}"},
	// A lane can take a row.
	{2, "ALL_I {\nALL_J {\nMAT[i*P+j] SET T(MAT[i*P+«j-1|j-1|j+1|0|Q-1-j|Q-j|Q|Q-1»] * A) + TERM\n}\n}"},
	{2, "ALL_I {\nvar s T\nALL_J {\ns = T(s*3) + MAT[i*P+j«||+1|+2»]\n}\nMAT[i*P«||+1|+Q-1|+Q|+S»] = s\n}"},
	{2, "for i := range Q / 2 {\nALL_J {\nMAT[i*P+j] = MAT[i*«Q|S|(P+1)|2*P»+j-1] * 3 + W[j]\n}\n}"},
	{2, "for i := range Q {\nvar s T\nfor j := range S & 7 {\ns = s*3 + MAT[i*«7|8|9|Q»+j]\n}\nMAT[i*«8|P»] = s\n}"},
	// The rows of a tile go along the columns of a block.
	{2, "ALL_I {\nALL_J {\nMAT[IJ] SET SRC[«j*P+i|(Q-1-j)*P+i|j*P+Q-1-i»]«| + TERM»\n}\n}"},
	{2, "ALL_I {\nALL_J {\nMAT[j*P+«i|Q-1-i»] SET «SRC[i*P+j]|W[j] + SRC[i*P+j-1]»\n}\n}"},
	// The rows of a tile update the same cells, in one of several loops.
	{2, "ALL_I {\nvar s T\nALL_J {\ns += TERM\n«|VEC[j] SET TERM»\n}\nMAT[i] = s\nALL_J {\n" +
		"«VEC[j] += T(s * SRC[IJ])|VEC[j] = max(VEC[j], TERM) - s|VEC[j«||-1»] -= s + TERM»\n}\n}"},
	{2, "ALL_I {\nvar s T\nALL_J {\nVEC[j] «+=|-=|^=» TERM\ns += «TERM|TERM|VEC[j]»\n}\n" +
		"«MAT[i]|VEC[i&1]|VEC[i]» = s\n}"},
	// One loop goes down the columns, and the next along the rows.
	{2, "for i := 1; i < Q; i++ {\nALL_J {\nMAT[j*P+i] = MAT[(j-1)*P+i] + «TERM|VEC[j]»\n}\n" +
		"«|VEC[i] = W[i]»\nALL_J {\n" +
		"«TWIN|TWIN|MAT»[i*P+j] SET «TWIN[(i-1)*P+j]|TERM|MAT[i*P+j]»\n}\n}"},
	{1, "for t := range 6 {\nfor i := 1; i < Q/8; i++ {\nALL_J {\nMAT[j*P+t*(Q/8)+i] += VEC[j]\n}\n" +
		"ALL_J {\nTWIN[(i+t)*P+j] = TWIN[(i+t)*P+j]*3 + T(t)\n}\n}\n}"},
	// A row needs the one before.
	{2, "for i := 1; i < Q; i++ {\nALL_J {\nMAT[i*P+j] = MAT[(i-1)*P+j«|-1|+1»] + «TERM|MAT[i*P+j-1]»\n}\n}"},
	{2, "for i := LAG; i < Q; i++ {\nALL_J {\nMAT[i*P+j] SET max(MAT[(i-LAG)*P+j], MAT[(i-1)*P+j-1])\n}\n}"},
	{2, "ALL_I {\nALL_J {\nMAT[i*P+j] = min(MAT[i*P+j], MAT[i*P+S] + MAT[S*P+j])\n}\n}"},
	// Streams cross.
	{1, "for i := range N«| / 2| / 2 + 1» {\nOUT[i] SET OUT[N-«1|1|2»-i] + X[i]\n}"},
	{1, "for i, j := 0, N-1; i «<|<=» j; i, j = i+1, j-1 {\nOUT[i], OUT[j] = OUT[j]«| + A», OUT[i]\n}"},
	{1, "for i := «range N|N - 1; i >= 0; i--|K + 1; i < N; i++|range K|range K + 1» {\nOUT[i] SET OUT[K] + X[i]\n}"},
	{1, "for i := «range N|N - 1; i >= 0; i--|range K + 1» {\nOUT[K] += «OUT[i]|T(OUT[i] * X[i])»\n}"},
	{1, "for i := range N {\nOUT[i] = X[i]\n«R += OUT[K]|R += OUT[N-1-i]|OUT[N-1-i] = Y[i]|OUT[K] = Y[i]»\n}"},
	{1, "for i := range N / 2 {\n«OUT[i] = OUT[2*i«|+1»]|OUT[2*i] = OUT[i]|OUT[N/2+i] = OUT[2*i]» + X[i]\n}"},
}}
