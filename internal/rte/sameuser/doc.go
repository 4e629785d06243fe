// Package sameuser checks who has the other end of a Unix socket. An abstract socket has no
// permissions, so any user of the host may connect to it, or take its name first.
package sameuser
