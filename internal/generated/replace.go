package generated

import (
	"fmt"
	"os"
)

// Replace writes one file wholly or not at all.
func Replace(path string, content []byte) error {
	aside := fmt.Sprintf("%s.%d", path, os.Getpid())
	err := os.WriteFile(aside, content, 0o666)
	if err == nil {
		err = os.Rename(aside, path)
	}
	if err != nil {
		_ = os.Remove(aside) // it may never have been made
	}
	return err
}
