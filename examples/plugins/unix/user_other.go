//go:build !linux

package unix

import (
	"errors"
	"net"
)

// checkUser is never reached, for Open declines.
func checkUser(*net.UnixConn) error { return errors.ErrUnsupported }
