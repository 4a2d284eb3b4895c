package probe

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/kerngen/kerngen/internal/tuning/tuner"
)

// Run builds and runs the probe, and passes on its lines as they come.
func (c Config) Run(ctx context.Context, mode tuner.Mode, budget time.Duration, use func(line []byte) error) error {
	return inScratch(func(scratch string) error {
		binary := filepath.Join(scratch, "tuner.exe")
		if err := c.Build(ctx, binary); err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, binary, "-mode="+string(mode), "-budget="+budget.String())
		cmd.Dir, cmd.Stderr = c.Package.Dir, c.Log
		if err := readLines(cmd, use); err != nil {
			return fmt.Errorf("timing %s: %w", c.Package.Path, err)
		}
		return nil
	})
}

// readLines runs the tuner, and uses each line that it prints.
func readLines(cmd *exec.Cmd, use func(line []byte) error) error {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, 16<<20)
	for err == nil && lines.Scan() {
		err = use(lines.Bytes())
	}
	if err = cmp.Or(err, lines.Err()); err != nil {
		_ = cmd.Process.Kill() // it may have ended already
	}
	return cmp.Or(err, cmd.Wait())
}

// inScratch calls work with a directory that exists only that long.
func inScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp("", "kerngen-")
	if err != nil {
		return err
	}
	return errors.Join(work(dir), os.RemoveAll(dir))
}

// goCommand runs the go command, and returns what it printed.
func goCommand(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		err = fmt.Errorf("go %s: %w\n%s%s", args[0], err, out, exit.Stderr)
	}
	return out, err
}
