package report

import "fmt"

// number prints two or three digits, and large numbers without an exponent.
func number(v float64) string {
	switch {
	case v >= 99.95:
		return fmt.Sprintf("%.0f", v)
	case v >= 9.995:
		return fmt.Sprintf("%.1f", v)
	case 0 < v && v < 0.0995:
		return fmt.Sprintf("%.2g", v)
	}
	return fmt.Sprintf("%.2f", v)
}

// unmeasured stands in a cell for which there is no timing.
const unmeasured = "–"

func speedUp(before, after float64) string {
	if before == 0 || after == 0 {
		return unmeasured
	}
	return number(before/after) + "×"
}

func byteSize(bytes float64) string {
	units := []string{"B", "KiB", "MiB", "GiB"}
	for ; bytes >= 1000 && len(units) > 1; units = units[1:] {
		bytes /= 1024
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
