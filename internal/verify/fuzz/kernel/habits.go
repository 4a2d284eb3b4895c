package kernel

import (
	"fmt"
	"strings"
)

// habits are loops as they are written in C and Fortran.
var habits = family{
	floats: true,
	phrases: map[string][]string{
		"UNROLLED": unrolledLoops(),
		"AFTER":    {"", "R += t", "R += T(j)", "R += t + T(i) + T(j)"},
		"INNER":    {"Q", "i", "S & 3"},
	},
	shapes: []shape{
		{1, "UNROLLED"}, {1, "UNROLLED"}, {1, "UNROLLED"}, {1, "UNROLLED"},
		{1, "for i := 0; i+3 <= N; i += 3 {\nR «+=|= R +» X[i] + «X[i+1]|T(X[i+1]*Y[i+1])» + «X[i+2]|A»\n" +
			"«|OUT[i/3] = X[i]|if RARE[i] == 100 {\nbreak\n}»\n}"},
		// Strides that are often 1, as in BLAS.
		{1, "ix, iy := 0, «0|S»\nfor range N / 3 {\n«OUT[iy] += T(A * X[ix])|R += T(X[ix] * Y[iy])»\n" +
			"ix += STRIDE\niy += «STRIDE|STEP|1»\n}"},
		{1, "for i := range N / 3 {\nOUT[i*STRIDE«||+1»] = «X[i*STEP]|OUT[i*STEP]|OUT[i*STRIDE]|OUT[i]» + A\n}"},
		{1, "for i := «0; i < N-1; i += STEP|N - 2; i >= 0; i -= STEP» {\nOUT[i] = «X[i]|OUT[i+1]» + A\n}"},
		// Variables that are declared outside the nest.
		{2, "var i, j int\nvar t T\nfor i = 0; i < Q; i++ {\nt = «0|W[i]»\nfor j = 0; j < INNER; j++ {\n" +
			"t += SRC[«i*P+j|j*P+i»]\n}\nVEC[i] = t\n}\nAFTER"},
		{2, "var i, j int\nvar t T\nfor i = range Q {\nfor j = range INNER {\n«t = SRC[i*P+j]|if W[j] > A {\n" +
			"t = W[j]\n}»\nMAT[i*P+j] = t + A\n}\n«|VEC[i] = t + T(j)»\n}\nAFTER"},
		// Forward jumps, also out of an inner loop and into the other arm.
		{2, "for i := range Q {\nfor j := range INNER {\nif SRC[i*P+j] > A {\ngoto next\n}\n}\nVEC[i] = B\n" +
			"next:\nR += W[i]\n}"},
		{1, "for i := range N {\nif X[i] > A {\ngoto second\n}\nOUT[i] += Y[i]\nif Y[i] > B {\n" +
			"goto «second|last»\n}\ngoto last\nsecond:\nAUX[i] = OUT[i] + B\nlast:\n«|R += AUX[i]»\n}"},
	},
}

// unrolledLoops returns loops that are unrolled by 2 to 8. In most of the texts the last copy may be slightly off.
func unrolledLoops() (loops []string) {
	statements := []string{
		"OUT[@] += T(A * X[@])", "OUT[@] = X[@] - Y[@]", "R += T(X[@] * Y[@])", "R = max(R, X[@])",
		"R = T(R*3) + X[@]", "OUT[@] = OUT[@+1] + A", "OUT[@+1] = OUT[@] + X[@]", "if X[@] > A {\nOUT[@] = Y[@]\n}",
	}
	for times := 2; times <= 8; times++ {
		for _, statement := range statements {
			at := func(index string) string { return strings.ReplaceAll(statement, "@", index) + "\n" }
			body := ""
			for k := range times - 1 {
				body += at(fmt.Sprint("i+", k))
			}
			last := at(fmt.Sprint("i+", times-1))
			body += fmt.Sprintf("«%[1]s|%[1]s|%[1]s|%[1]s|%s|%s|»", last, at("i"), strings.ReplaceAll(last, "X", "Y"))
			header := fmt.Sprintf("for ; «i+%d < N|i+%[1]d <= N-1|i < N-%[1]d»; i += «%[1]d|%[1]d|%[1]d|%[1]d|%d» {\n",
				times, times+1)
			loops = append(loops, "i := «0|0|S»\n"+header+body+"}\n«|for ; i < N-1; i++ {\n"+at("i")+"}»")
		}
	}
	return loops
}
