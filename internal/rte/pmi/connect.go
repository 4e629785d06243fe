package pmi

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
	"github.com/ompi-go/ompi-go/internal/rte/modex"
)

// SocketVariable is mpirun-go's [inherit.Entry] for the socket at PMI_FD.
const SocketVariable = "OMPI_GO_PMI_SOCKET"

const dialTimeout = 30 * time.Second

// Connect joins the job that environ describes by PMI_FD or PMI_PORT. A process can join once, so
// Connect takes the launcher's address out of the environment that its children inherit.
func Connect(environ []string) (*Client, error) {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	var c *Client
	var err error
	if env("PMI_FD") != "" {
		c, err = adopt(env)
	} else {
		c, err = dial(env)
	}
	if err != nil {
		return nil, err
	}
	c.spawned = env("PMI_SPAWNED") == "1"
	if err := errors.Join(c.handshake(), forgetAddress(env)); err != nil {
		_ = c.conn.Close()
		return nil, err
	}
	return c, nil
}

// Offered reports whether environ names a launcher to connect to.
func Offered(environ []string) bool {
	return inherit.Getenv(environ, "PMI_FD")+inherit.Getenv(environ, "PMI_PORT") != ""
}

func adopt(env func(string) string) (*Client, error) {
	var fd, rank, size int
	for _, v := range []struct {
		name string
		to   *int
	}{{"PMI_FD", &fd}, {"PMI_RANK", &rank}, {"PMI_SIZE", &size}} {
		n, err := strconv.ParseUint(env(v.name), 10, 31)
		if err != nil {
			return nil, fmt.Errorf("the launcher set %s to %q, which is not a number", v.name, env(v.name))
		}
		*v.to = int(n)
	}
	if err := modex.CheckRank(rank, size); err != nil {
		return nil, err
	}
	socket, err := openSocket(fd, env(SocketVariable))
	if err != nil {
		return nil, fmt.Errorf("PMI_FD names the launcher's socket, but %w: a wrapper between the launcher and "+
			"this program must keep it open; to run alone, unset PMI_FD, PMI_RANK and PMI_SIZE", err)
	}
	c := newClient(socket)
	named, same, _ := inherit.ParseEntry(env(SocketVariable))
	c.rank, c.size, c.rejoins = rank, size, same && named == fd
	return c, nil
}

func openSocket(fd int, entry string) (*os.File, error) {
	if named, same, err := inherit.ParseEntry(entry); err == nil && named == fd && !same {
		return nil, fmt.Errorf("descriptor %d is no longer that socket", fd)
	}
	return inherit.Socket(fd, "pmi")
}

// dial reaches Hydra's -pmi-port server, which tells the rank and size itself.
func dial(env func(string) string) (*Client, error) {
	id, err := strconv.Atoi(env("PMI_ID"))
	if err != nil {
		return nil, fmt.Errorf("the launcher set PMI_PORT, but PMI_ID is %q, which is not a number", env("PMI_ID"))
	}
	conn, err := net.DialTimeout("tcp", env("PMI_PORT"), dialTimeout)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the launcher at PMI_PORT: %w", err)
	}
	c := newClient(conn)
	if err := c.introduce(id); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return c, nil
}

func (c *Client) introduce(id int) error {
	if _, err := c.must("cmd=initack pmiid="+strconv.Itoa(id), "initack"); err != nil {
		return err
	}
	settings := message{"cmd": "set"}
	for range 3 {
		m, err := c.receive("set")
		if err != nil {
			return err
		}
		maps.Copy(settings, m)
	}
	var rankErr, sizeErr error
	c.rank, rankErr = settings.number("rank")
	c.size, sizeErr = settings.number("size")
	if err := errors.Join(rankErr, sizeErr); err != nil {
		return err
	}
	return modex.CheckRank(c.rank, c.size)
}

func forgetAddress(env func(string) string) error {
	if os.Getenv("PMI_FD") != env("PMI_FD") || os.Getenv("PMI_PORT") != env("PMI_PORT") {
		return nil // The caller made its own environment, which no child inherits.
	}
	return errors.Join(os.Unsetenv("PMI_FD"), os.Unsetenv("PMI_PORT"), os.Unsetenv(SocketVariable))
}
