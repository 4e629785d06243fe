// Package libportals binds the C library libportals, in a build with the tag
// portals4 and with cgo.
//
// The library keeps the addresses that it is given, and uses them from its own
// threads or from hardware, so the memory of each MD and ME is pinned for as
// long as it exists. No Go pointer travels as a user pointer.
package libportals
