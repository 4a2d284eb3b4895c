//go:build !linux

package tuner

import "time"

var started = time.Now()

// threadTime cannot leave out the time given to other programs here.
func threadTime() time.Duration { return time.Since(started) }
