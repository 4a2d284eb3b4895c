package kernel

// lags load what an earlier iteration stored, or store there again, at distances on both sides of analysis.MaxLag.
var lags = family{
	floats: true,
	phrases: map[string][]string{
		"UP":     {"for i := 9; i < N; i++"},
		"DOWN":   {"for i := N - 10; i >= 0; i--"},
		"EITHER": {"UP", "UP", "for i := N - 1; i >= 9; i--", "for i := 9; i < N; i += «2|3|STEP»"},
		"FEW":    {"1", "1", "2", "2", "3", "«4|5|6|7|8|9»"},
		"OLD":    {"OUT[i-FEW]"},
		"MORE":   {"+ X[i]", "+ X[i]", "- X[i]", "+ A", "^ X[i]"},
		"NEW": {
			"«OLD MORE|X[i] - OLD»", "OLD + OLD", "T(OLD*A) MORE", "max(OLD, X[i])", "OLD", "OUT[i] + OLD", "X[i]",
		},
		"IF": {"if X[i] > «A|Y[i]»", "if OLD < X[i]", "if X[i]&1 == 0"},
	},
	shapes: []shape{
		{1, "UP {\nOUT[i] = OUT[i-LAG] MORE\n}"},
		{1, "EITHER {\nOUT[i] = NEW\n«||R += OLD|AUX[i] = OLD»\n}"},
		{1, "DOWN {\nOUT[i] = OUT[i+LAG] «MORE|+ OUT[i+FEW]»\n}"},
		{1, "DOWN {\nif X[i] > A {\nOUT[i] = OUT[i+FEW] MORE\n}\n}"},
		{1, "EITHER {\nIF {\nOUT[i] = NEW\n}«| else {\nOUT[i«|-1»] = NEW\n}»\n«|R += OLD»\n}"},
		{1, "UP {\nv := OLD\nIF {\nOUT[i] = Y[i]\n}\nAUX[i] = v«| + AUX[i-FEW]»\n}"},
		{1, "UP {\nOUT[i] = AUX[i-FEW] MORE\nAUX[i] = NEW\n}"},
		{1, "UP {\nif RARE[i] == 100 {\nbreak\n}\nOUT[i] = NEW\n}"},
		// Several stores to one stream.
		{1, "EITHER {\nv := OLD + OUT[i-«3|4|5»]\nOUT[i] = v MORE\nOUT[i-FEW] = «Y[i]|v»\n}"},
		{1, "UP {\nR += OUT[i-«3|4|7»]\nOUT[i-«1|2»] = X[i]\nOUT[i] = Y[i]\n}"},
		{1, "EITHER {\nOUT[i«|-FEW»] = X[i]\nOUT[i«|-FEW|-FEW»] = Y[i]\n}"},
		{1, "EITHER {\nIF {\nOUT[i«|-FEW»] = X[i]\n}\nOUT[i«|-FEW»] = «Y[i]|NEW»\n}"},
		{1, "for i := range N/2 - 3 {\nOUT[2*i+«0|1|2|4»] = X[i]\nOUT[2*i+«0|2|3|6»] = «Y[i]|OUT[2*i] + Y[i]»\n}"},
		// Strides that only the run knows, and that may be zero.
		{1, "for i := 3; i < N/9; i++ {\nOUT[i*S] = OUT[(i-«1|2|3»)*S] MORE\n}"},
		{1, "for i := 2; i < N/3; i++ {\nv := OUT[(i-«1|2»)*(STRIDE-1)]\nOUT[i*(STRIDE-1)] = T(v*3) MORE\n}"},
		{1, "for i := 1; i < N/9; i++ {\nR += OUT[(i-1)*S]\nif Y[i] > A {\nOUT[i*S] = X[i]\n}\n" +
			"«|OUT[i*S+1] = Y[i]»\n}"},
		{2, "for i := range Q {\nfor j := LAG; j < Q; j++ {\nMAT[j*P+i] = MAT[(j-«1|1|LAG»)*P+i] + W[j]\n}\n}"},
		{2, "for i := range Q {\nfor j := LAG; j < Q; j++ {\nMAT[i*P+j] = MAT[i*P+j-«1|LAG»] + W[«i|j»]\n}\n}"},
		{2, "for range S & 3 {\nUP {\nOUT[i] = NEW\n}\n}"},
	},
}
