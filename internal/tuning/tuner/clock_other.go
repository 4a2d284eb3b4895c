//go:build !linux

package tuner

import "time"

// threadTime cannot leave out the time given to other programs here.
func threadTime() time.Duration { return wallTime() }
