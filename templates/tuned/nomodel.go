//go:build purego || !((amd64 && gc) || (arm64 && (linux || darwin || windows)))

package tuned

func kerngenModel() string { return "" }
