package pmix

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

// startTimeout bounds the steps of a start that wait for no other rank.
const startTimeout = 2 * time.Minute

// A Server is what a launcher's variables tell of its PMIx server, and of this process.
type Server struct {
	Version string // of its library

	address string
	parent  string // the port of those who have spawned the job
	self    proc
}

// Offered reports whether a launcher with a PMIx server has started the process that has environ.
func Offered(environ []string) bool { return inherit.Getenv(environ, "PMIX_RANK") != "" }

// Find reads the variables of a process that is [Offered] a server. It refuses a server that the client cannot speak to.
func Find(environ []string) (Server, error) {
	env := func(name string) string { return inherit.Getenv(environ, name) }
	s := Server{Version: cmp.Or(env("PMIX_VERSION"), "of unknown version"), self: proc{namespace: env("PMIX_NAMESPACE")}}
	s.parent = env(parentVariable)
	rank, err := strconv.ParseUint(env("PMIX_RANK"), 10, 31)
	if err != nil {
		return s, fmt.Errorf("the launcher set PMIX_RANK to %q, which is not a number", env("PMIX_RANK"))
	}
	if s.self.rank = uint32(rank); s.self.namespace == "" {
		return s, errors.New("the launcher set PMIX_RANK, but not PMIX_NAMESPACE")
	}
	refuse := func(format string, args ...any) (Server, error) {
		return s, fmt.Errorf("ompi-go cannot speak to this server of PMIx %s, since %s", s.Version, fmt.Sprintf(format, args...))
	}
	uri := env("PMIX_SERVER_URI41")
	if uri == "" {
		return refuse("PMIX_SERVER_URI41 is not set; build the launcher with PMIx 4.1 or later")
	}
	if s.address = parseURI(uri); s.address == "" {
		return refuse("PMIX_SERVER_URI41 is %q, and not NAME;tcp4://ADDRESS:PORT", uri)
	}
	for _, need := range []struct{ variable, item, cure string }{
		{"PMIX_SECURITY_MODE", "native", "PMIX_MCA_psec=native"},
		{"PMIX_GDS_MODULE", "hash", "PMIX_MCA_gds=hash"},
		{"PMIX_BFROP_BUFFER_TYPE", "PMIX_BFROP_BUFFER_NON_DESC", "PMIX_MCA_bfrops_base_default_type=1"},
	} {
		if offer := env(need.variable); offer != "" && !slices.Contains(strings.Split(offer, ","), need.item) {
			return refuse("%s is %q, without %s; start the launcher with %s", need.variable, offer, need.item, need.cure)
		}
	}
	return s, nil
}

// parseURI returns the address to dial, or "". An IPv6 address may come without brackets.
func parseURI(uri string) string {
	_, location, _ := strings.Cut(uri, ";")
	scheme, address, _ := strings.Cut(location, "://")
	colon := strings.LastIndexByte(address, ':')
	if scheme != "tcp4" && scheme != "tcp6" || colon <= 0 {
		return ""
	}
	return net.JoinHostPort(strings.Trim(address[:colon], "[]"), address[colon+1:])
}

// Connect joins the job.
func (s Server) Connect() (*Client, error) {
	socket, err := net.DialTimeout("tcp", s.address, startTimeout)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the launcher's PMIx server; a container must share the network of its host: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	c, err := join(ctx, socket, s.self)
	if err != nil {
		return nil, fmt.Errorf("joining the job through the launcher's server (PMIx %s): %w", s.Version, err)
	}
	c.parent = s.parent
	return c, os.Unsetenv(parentVariable) // A job that this process launches has no parent.
}

// join closes the socket if it fails.
func join(ctx context.Context, socket net.Conn, self proc) (*Client, error) {
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	c, err := start(socket, self)
	if !stop() {
		return nil, errors.New("it has not answered in time")
	}
	if err != nil {
		_ = socket.Close() // The first error is the one that matters.
		return nil, err
	}
	return c, nil
}

func start(socket net.Conn, self proc) (*Client, error) {
	index, err := handshake(socket, self)
	if err != nil {
		return nil, err
	}
	c := newClient(newConn(socket, index), self)
	go c.listen()
	d, err := c.conn.await(c.conn.send(request(cmdJobData)), nil)
	if err != nil {
		return nil, err
	}
	if c.job, err = readJob(d, self); err != nil {
		return nil, err
	}
	c.resume()
	return c, c.registerEvents()
}

// handshake returns the index that the server gives this process.
func handshake(socket io.ReadWriter, self proc) (index uint32, err error) {
	const (
		simpleClient = "\x00"
		// The server speaks to each client as that release did: the encoding, untyped buffers, and job data by message.
		dialect = "4.2.2\x00v41\x00\x01hash\x00"
	)
	big, host := binary.BigEndian, binary.NativeEndian
	body := big.AppendUint32([]byte("native\x00"), 8)
	body = host.AppendUint32(host.AppendUint32(body, uint32(os.Geteuid())), uint32(os.Getegid()))
	body = append(body, simpleClient+self.namespace+"\x00"...)
	body = append(big.AppendUint32(body, self.rank), dialect...)

	header := big.AppendUint64(nil, math.MaxUint64) // no index and no tag
	header = host.AppendUint32(host.AppendUint32(header, uint32(len(body))), 0)
	var answer status
	if _, err = socket.Write(append(header, body...)); err == nil {
		err = binary.Read(socket, big, &answer)
	}
	if err == nil && answer != statusOK {
		return 0, fmt.Errorf("it has refused this process: %w", answer)
	}
	if err == nil {
		err = binary.Read(socket, big, &index)
	}
	if err != nil {
		return 0, fmt.Errorf("it has hung up, as it does if it knows no rank %d of job %q, or none of user %d and group %d: %w",
			self.rank, self.namespace, os.Geteuid(), os.Getegid(), err)
	}
	return index, nil
}
