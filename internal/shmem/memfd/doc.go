// Package memfd carries shared memory between the processes of a node.
//
// A segment is an anonymous memory file, so it needs no room in /dev/shm and
// vanishes with its last mapping. Its descriptor travels over an abstract Unix
// socket, which each side uses only if the other belongs to the same user. The
// same connections ring doorbells and, by closing, tell of a death.
package memfd
