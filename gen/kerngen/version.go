package main

import (
	"errors"
	"flag"
	"fmt"
	"runtime/debug"
)

var versionCommand = command{
	name:    "version",
	summary: "print the version of kerngen and of the Go that built it",
	setup:   func(*flag.FlagSet) func([]string) error { return version },
}

func version(args []string) error {
	if len(args) > 0 {
		return usagef("kerngen version takes no arguments")
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return errors.New("this binary holds no build information")
	}
	_, err := fmt.Println("kerngen", info.Main.Version, info.GoVersion)
	return err
}
