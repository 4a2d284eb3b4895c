package fuzz

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kerngen/kerngen/internal/verify/fuzz/trial"
)

// execute runs a batch's program, and starts it again after each kernel that
// crashes or hangs it.
func (s *scratch) execute(program string, entries []*entry, enough func() bool) error {
	for {
		skip := slices.IndexFunc(entries, func(e *entry) bool { return e.stage == pending })
		if skip < 0 || enough() {
			return nil
		}
		if err := s.executeFrom(program, entries, skip); err != nil {
			return err
		}
	}
}

func (s *scratch) executeFrom(program string, entries []*entry, skip int) error {
	// The watchdog is out here because nothing inside can interrupt assembly.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	watchdog := time.AfterFunc(s.Timeout, cancel)
	defer watchdog.Stop()

	argv := slices.Concat(s.Exec, []string{program, strconv.Itoa(skip)})
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	reader, writer := io.Pipe()
	command.Stdout, command.Stderr, command.WaitDelay = writer, writer, time.Second
	go func() { writer.CloseWithError(command.Run()) }()

	var current *entry
	var stray strings.Builder
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		word, rest, _ := strings.Cut(lines.Text(), " ")
		name, rest, _ := strings.Cut(rest, " ")
		index := slices.IndexFunc(entries, func(e *entry) bool { return e.name == name })
		if index < 0 {
			stray.WriteString(lines.Text() + "\n")
			continue
		}
		watchdog.Reset(s.Timeout)
		current = entries[index]
		if err := current.record(word, rest); err != nil {
			return fmt.Errorf("reading %q: %w", lines.Text(), err)
		}
	}
	switch err := lines.Err(); {
	case current == nil:
		return fmt.Errorf("%s started no kernel (%v)\n%s", strings.Join(argv, " "), err, &stray)
	case ctx.Err() != nil:
		current.settle(Running, fmt.Sprint("no answer in ", s.Timeout))
	case err != nil || current.stage == pending:
		current.settle(Running, fmt.Sprintf("the program ended (%v)\n%s", err, &stray))
	}
	return nil
}

// record takes in one line that trial.Main printed about the entry.
func (e *entry) record(word, rest string) (err error) {
	switch word {
	case trial.Passed:
		e.settle(passed, "")
		_, err = fmt.Sscan(rest, &e.ordinary, &e.called)
	case trial.Failed:
		rest, err = strconv.Unquote(rest)
		e.settle(Comparing, rest)
	}
	return err
}
