//go:build !linux || race

package socket

import "golang.org/x/sys/unix"

// Unlike raw calls, these show the race detector which memory they touch, and
// that a write comes before the read of it.

func receive(fd int, p []byte) (int, error) { return unix.Read(fd, p) }

func send(fd int, p []byte) (int, error) { return unix.Write(fd, p) }

func sendBoth(fd int, head, tail []byte) (int, error) { return unix.Writev(fd, [][]byte{head, tail}) }
