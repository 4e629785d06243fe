// Package maplimit knows Linux's limit on the mappings of a process, which the
// kernel reports as a lack of memory.
package maplimit

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// Count is how many mappings a process has, and may have.
type Count struct{ Used, Limit int }

// Measure counts this process's mappings, in time that grows with them. It
// returns false if the system does not say.
func Measure() (c Count, known bool) {
	text, err := os.ReadFile("/proc/sys/vm/max_map_count")
	if err == nil {
		c.Limit, err = strconv.Atoi(string(bytes.TrimSpace(text)))
	}
	if err != nil {
		return c, false
	}
	maps, err := os.Open("/proc/self/maps")
	if err != nil {
		return c, false
	}
	defer maps.Close()
	lines := bufio.NewScanner(maps) // the heap may be unable to grow
	for lines.Scan() {
		c.Used++
	}
	return c, lines.Err() == nil
}

// Err says that there is no room for more.
func (c Count) Err() error {
	return fmt.Errorf("this process has %d memory mappings of the %d that it may have: free some windows, or raise the sysctl vm.max_map_count", c.Used, c.Limit)
}

// Explain returns the error of a call that maps memory, or the limit if that is its cause.
func Explain(err error) error {
	const near = 8 // a call may need a few for a moment
	if errors.Is(err, syscall.ENOMEM) {
		if c, known := Measure(); known && c.Used+near >= c.Limit {
			return c.Err()
		}
	}
	return err
}
