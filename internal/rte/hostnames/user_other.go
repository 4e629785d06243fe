//go:build !linux

package hostnames

import "net"

const supported = false

func sameUser(*net.UnixConn) bool { return false }
