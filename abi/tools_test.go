//go:build cluster && linux

package main

import "testing"

func TestToolInterface(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "tools.c"), "controls", "meters", "events")
}

func TestPartitions(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "partitions.c"), "threads")
}

func TestMPICHsExtensions(t *testing.T) {
	casesPass(t, compile(t, "mpicc.mpich", "extensions.c", library(t)), "local", "polling", "streams", "threads")
}
