package core

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Ports are the open ports of an instance. Its methods are called without the instance's lock.
type Ports struct {
	instance *Instance

	mu   sync.Mutex
	open map[string]ownedPort
}

type ownedPort struct {
	btl.Port
	owner Session
}

func (p *Ports) joiner() (btl.Joiner, error) {
	j := p.instance
	j.Progress.Lock()
	defer j.Progress.Unlock()
	return j.Router.Joiner()
}

// Open returns the name of a new port, which ends with its owner. Unless otherHosts is set, it listens only on loopback.
func (p *Ports) Open(owner Session, otherHosts bool) (string, error) {
	joiner, err := p.joiner()
	if err != nil {
		return "", err
	}
	port, err := joiner.OpenPort(otherHosts)
	if err != nil {
		return "", mpierr.New(mpierr.Port, "%w", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open == nil {
		p.open = map[string]ownedPort{}
	}
	p.open[port.Name()] = ownedPort{port, owner}
	return port.Name(), nil
}

// errNoPort does not repeat the name, which may be the secret of another process's port.
var errNoPort = mpierr.New(mpierr.Port, "this process has no open port of that name")

func (p *Ports) find(name string, remove bool) (btl.Port, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	port, found := p.open[strings.TrimSpace(name)]
	if !found {
		return nil, errNoPort
	}
	if remove {
		delete(p.open, port.Name())
	}
	return port, nil
}

// Close closes a port.
func (p *Ports) Close(name string) error {
	port, err := p.find(name, true)
	if err == nil {
		port.Close()
	}
	return err
}

// release closes the ports of a session, or all if that is nil.
func (p *Ports) release(owner Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, port := range p.open {
		if owner == nil || port.owner == owner {
			delete(p.open, name)
			port.Close()
		}
	}
}

// Accept returns the next caller of a port that still waits.
func (p *Ports) Accept(ctx context.Context, name string) (net.Conn, error) {
	port, err := p.find(name, false)
	if err != nil {
		return nil, err
	}
	for {
		conn, err := port.Accept(ctx)
		if err != nil {
			return nil, err
		}
		if interruptibly(ctx, conn, func() error { return errors.Join(sendAck(conn), awaitAck(conn)) }) == nil {
			return conn, nil
		}
		_ = conn.Close() // the caller has given up
	}
}

// Dial returns when a port has accepted the call.
func (p *Ports) Dial(ctx context.Context, name string) (net.Conn, error) {
	joiner, err := p.joiner()
	if err != nil {
		return nil, err
	}
	conn, err := joiner.DialPort(ctx, name)
	if err != nil {
		return nil, err
	}
	err = interruptibly(ctx, conn, func() error {
		if err := awaitAck(conn); err != nil {
			return fmt.Errorf("the port was closed before it accepted the call (%w)", err)
		}
		return sendAck(conn)
	})
	if err != nil {
		_ = conn.Close() // the first error is the one that matters
		return nil, err
	}
	return conn, nil
}

// The acceptor and the caller trade a byte, so that each knows that the other still waits.
func sendAck(conn net.Conn) error {
	_, err := conn.Write([]byte{1})
	return err
}

func awaitAck(conn net.Conn) error {
	_, err := io.ReadFull(conn, make([]byte, 1))
	return err
}

// interruptibly calls talk, whose reads and writes fail once ctx has ended. The connection is then of no more use.
func interruptibly(ctx context.Context, conn interface{ SetDeadline(time.Time) error }, talk func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) }) // fails only if it is closed
	err := talk()
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}
