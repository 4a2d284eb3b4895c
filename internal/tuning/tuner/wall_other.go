//go:build !windows

package tuner

import "time"

var started = time.Now()

func wallTime() time.Duration { return time.Since(started) }
