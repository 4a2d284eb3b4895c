package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/kerngen/kerngen/internal/generated"
)

// findLeftovers fills in c.Leftovers. isOwn knows the text of the files that a run like this one sets aside.
func (c *Change) findLeftovers(isOwn func(text []byte) bool) error {
	folders, err := os.ReadDir(c.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, folder := range folders {
		id, ok := strings.CutPrefix(folder.Name(), generated.StagingPrefix)
		if !ok || !isNumber(id) || !folder.IsDir() {
			continue
		}
		entries, err := os.ReadDir(c.Path(folder.Name()))
		if err != nil {
			return err
		}
		var own []string
		for _, entry := range entries {
			if !isNumber(entry.Name()) || !entry.Type().IsRegular() {
				continue
			}
			name := path.Join(folder.Name(), entry.Name())
			text, err := os.ReadFile(c.Path(name))
			if err != nil {
				return err
			}
			// The run may have ended before it had written a whole header.
			if isOwn(generated.Clean(text)) || strings.HasPrefix(generated.Header, string(text)) {
				own = append(own, name)
			}
		}
		if len(own) == len(entries) {
			own = append(own, folder.Name())
		}
		c.Leftovers = append(c.Leftovers, own...)
	}
	return nil
}

func isNumber(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }
