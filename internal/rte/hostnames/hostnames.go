// Package hostnames publishes the names of ports to all of a user's jobs on one host. Each name is
// an abstract Unix socket of its publisher's, so none outlasts that, and both ends check the other's user.
package hostnames

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/sameuser"
)

const (
	maxPort  = 4096
	patience = 10 * time.Second // for a publisher that is stopped

	acceptPause = 50 * time.Millisecond
)

func address(service string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("@ompi-go/service/%d/%x", os.Geteuid(), sha256.Sum256([]byte(service)))}
}

// Publish serves a name until unpublish is called. That is nil if the name is taken, or the system offers no such socket.
func Publish(service, port string) (unpublish func(), taken bool) {
	if !sameuser.Supported {
		return nil, false
	}
	l, err := net.ListenUnix("unix", address(service))
	if err != nil {
		return nil, errors.Is(err, syscall.EADDRINUSE)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for {
			conn, err := l.AcceptUnix()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil { // such as a lack of descriptors, which may pass
				time.Sleep(acceptPause)
				continue
			}
			if sameuser.Check(conn) == nil {
				_, _ = io.WriteString(conn, port) // it fits the socket's buffer, and the caller sees a failure
			}
			_ = conn.Close()
		}
	}()
	return func() {
		_ = l.Close() // it holds no data
		<-done
	}, false
}

// Lookup returns the port that has a name.
func Lookup(service string) (port string, found bool) {
	if !sameuser.Supported {
		return "", false
	}
	conn, err := net.DialUnix("unix", nil, address(service))
	if err != nil {
		return "", false
	}
	defer conn.Close()
	if sameuser.Check(conn) != nil || conn.SetDeadline(time.Now().Add(patience)) != nil {
		return "", false
	}
	text, err := io.ReadAll(io.LimitReader(conn, maxPort))
	return string(text), err == nil && len(text) > 0
}
