//go:build cluster && linux

package main

import "testing"

func TestToolInterface(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "tools.c"), "controls", "meters", "events")
}

func TestPartitions(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "partitions.c"), "threads")
}
