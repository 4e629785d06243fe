//go:build !linux

package sameuser

import (
	"errors"
	"net"
)

// Supported reports whether Check can tell on this system.
const Supported = false

// Check refuses every connection.
func Check(*net.UnixConn) error { return errors.ErrUnsupported }
