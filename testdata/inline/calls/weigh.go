package calls

import "C"

//export weigh
func weigh(x float64) float64 { return x / 2 }
