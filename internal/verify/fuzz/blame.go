package fuzz

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	diagnostic = regexp.MustCompile(`(?m)^.*?(kern\d+)\.go:\d+:\d+: (.*)$`)
	ownFault   = regexp.MustCompile(`internal error|please report it`)
	stackTrace = regexp.MustCompile(`(?m)^\s*goroutine \d+ `)
	entryName  = regexp.MustCompile(`[kK](ern\d+)`)
	position   = regexp.MustCompile(`([\w.]+\.(?:go|s)):(\d+)`)
)

// settleDiagnosed settles and returns the entries that kerngen's output has a message for.
func settleDiagnosed(entries []*entry, output string) (settled []*entry) {
	messages := diagnostic.FindAllStringSubmatchIndex(output, -1)
	for i, at := range messages {
		name, reason, end := output[at[2]:at[3]], output[at[4]:at[5]], len(output)
		if i+1 < len(messages) {
			end = messages[i+1][0]
		}
		index := slices.IndexFunc(entries, func(e *entry) bool { return e.name == name })
		if index < 0 || strings.Contains(reason, " stays plain Go: ") { // a note, which stops nothing
			continue
		}
		e, message := entries[index], output[at[4]:end]
		if e.stage == pending {
			settled = append(settled, e)
			e.settle(refused, reason)
		}
		if ownFault.MatchString(message) || stackTrace.MatchString(message) {
			e.settle(Generating, message)
		}
	}
	return settled
}

// suspects returns the entries that output names, and those named last before
// each line of dir's files that it cites.
func suspects(dir, output string) map[string]bool {
	names := map[string]bool{}
	for _, match := range entryName.FindAllStringSubmatch(output, -1) {
		names["k"+match[1]] = true
	}
	for _, cited := range position.FindAllStringSubmatch(output, -1) {
		content, err := os.ReadFile(filepath.Join(dir, cited[1]))
		if err != nil {
			continue // a file of kerngen's own, in a stack trace
		}
		line, _ := strconv.Atoi(cited[2])
		lines := strings.Split(string(content), "\n")
		for _, text := range slices.Backward(lines[:min(line, len(lines))]) {
			if match := entryName.FindStringSubmatch(text); match != nil {
				names["k"+match[1]] = true
				break
			}
		}
	}
	return names
}
