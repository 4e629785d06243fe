package tcp

import (
	"context"
	"net"

	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/framework/peernet"
)

// Grow implements framework.Grower. All that is kept for a peer is made on first use.
func (c *component) Grow(int) {}

// Introduce implements btl.Joiner. Only now does a job of one listen, and a job on one host beyond loopback.
func (c *component) Introduce(otherHosts bool) (_ []byte, err error) {
	if c.network == nil {
		if c.network, err = peernet.Listen(c.config, &c.host.Host); err != nil {
			return nil, err
		}
		c.serve()
	}
	if !otherHosts {
		return c.network.LoopbackAddress(), nil
	}
	err = c.network.Widen()
	return c.network.Address(), err
}

// OpenPort implements btl.Joiner.
func (c *component) OpenPort(otherHosts bool) (btl.Port, error) {
	port, err := peernet.OpenPort(c.config, c.host.Log, otherHosts)
	if err != nil {
		return nil, err
	}
	return port, nil
}

// DialPort implements btl.Joiner.
func (c *component) DialPort(ctx context.Context, name string) (net.Conn, error) {
	return peernet.DialPort(ctx, c.config, c.host.Log, name)
}

// forget frees the endpoint of another job's process that has been given up. It still cannot connect again.
func (c *component) forget(rank int) {
	if c.givenUp == nil {
		c.givenUp = c.endpoints[rank]
	}
	c.endpoints[rank] = c.givenUp
	c.claimed.Delete(rank)
}
