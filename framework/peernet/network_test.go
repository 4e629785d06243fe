package peernet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/framework/node"
	"github.com/ompi-go/ompi-go/params"
	"github.com/ompi-go/ompi-go/params/mca"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// configure declares a Config with settings of the form name=value.
func configure(t testing.TB, settings ...string) (Config, error) {
	t.Helper()
	sources := mca.Sources{NoFiles: true}
	for _, s := range settings {
		name, value, _ := strings.Cut(s, "=")
		sources.Program = append(sources.Program, mca.Setting{Name: "btl_tcp_" + name, Value: value})
	}
	set := must(mca.Load(sources))
	scope := (*params.Scope)(set.Scope("btl", "tcp"))
	config := Declare(scope, "btl_tcp")
	return config, set.Err()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

func hostOf(rank int) *framework.Host {
	return &framework.Host{
		Rank: rank, Size: 2, Topology: node.NewTopology(rank, []int{0, 0}, node.Cut{}), Log: slog.New(slog.DiscardHandler),
	}
}

func listen(t testing.TB, rank int, settings ...string) *Network {
	t.Helper()
	n, err := Listen(must(configure(t, settings...)), hostOf(rank))
	if unavailable(err) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(n.Close)
	return n
}

// pair is a job of two in which rank 0 calls rank 1.
type pair struct {
	caller, listener *Network
	peer             *Peer // the listener, as the caller knows it
	accepted         chan *Conn
}

func newPair(t *testing.T, settings ...string) *pair {
	t.Helper()
	return pairOf(listen(t, 0, settings...), listen(t, 1, settings...))
}

func pairOf(caller, listener *Network) *pair {
	p := &pair{caller: caller, listener: listener, accepted: make(chan *Conn, 8)}
	p.peer = must(p.caller.Peer(1, p.listener.Address()))
	p.listener.Serve(
		func(_ context.Context, rank int) (*Peer, error) { return p.listener.Peer(rank, p.caller.Address()) },
		func(_ context.Context, c *Conn) { p.accepted <- c })
	return p
}

func (p *pair) connect(t *testing.T) (dialed, accepted *Conn) {
	t.Helper()
	dialed, err := p.caller.Dial(t.Context(), p.peer)
	if err != nil {
		t.Fatal(err)
	}
	accepted = <-p.accepted
	t.Cleanup(func() { _ = errors.Join(dialed.Close(), accepted.Close()) })
	if dialed.Rank() != 1 || accepted.Rank() != 0 || dialed.LocalAddr().String() != accepted.RemoteAddr().String() {
		t.Fatalf("dialed rank %d from %v, and accepted rank %d from %v", dialed.Rank(), dialed.LocalAddr(), accepted.Rank(), accepted.RemoteAddr())
	}
	return dialed, accepted
}

// mock listens on loopback, greets each caller, and waits for it to hang up.
func mock(t *testing.T, greeting string) netip.AddrPort {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			_, _ = io.WriteString(conn, greeting)
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	return netip.MustParseAddrPort(l.Addr().String())
}

func TestOneHostMeetsOnLoopback(t *testing.T) {
	for family, want := range map[string]string{"none": "127.0.0.1", "4": "::1"} {
		t.Run(want, func(t *testing.T) {
			p := newPair(t, "disable_family="+family)
			if addrs := p.listener.Places(); len(addrs) != 1 || addrs[0].Addr().String() != want {
				t.Fatalf("listens on %v", addrs)
			}
			dialed, accepted := p.connect(t)
			must(io.WriteString(dialed, "first"))
			_ = dialed.Close()
			if got := string(must(io.ReadAll(accepted))); got != "first" {
				t.Errorf("read %q", got)
			}
		})
	}
}

func TestDialPassesWrongAddresses(t *testing.T) {
	t.Parallel()
	p, otherJob := newPair(t), newPair(t)
	p.peer.addrs = []netip.AddrPort{mock(t, ""), mock(t, "220 mail ready\r\n"), otherJob.peer.addrs[0], p.peer.addrs[0], p.peer.addrs[0]}
	p.connect(t)
	p.listener.Close()
	if extra := len(p.accepted) + len(otherJob.accepted); extra != 0 {
		t.Errorf("%d more connections were accepted", extra)
	}
}

func TestDialListsEachFailure(t *testing.T) {
	t.Parallel()
	p := newPair(t, "answer_timeout=2s")
	otherJob := newPair(t)
	silent, foreign := mock(t, ""), mock(t, "220 mail ready\r\n")
	unproven := mock(t, magic+strings.Repeat("\x00", answerSize))
	p.peer.addrs = []netip.AddrPort{silent, foreign, unproven, otherJob.peer.addrs[0]}
	_, err := p.caller.Dial(t.Context(), p.peer)
	wantError(t, err, "rank 0 cannot connect to rank 1",
		fmt.Sprint(silent, ": connected, but no answer within btl_tcp_answer_timeout"),
		fmt.Sprint(foreign, ": ", errForeign),
		fmt.Sprint(unproven, ": ", errWrongKey),
		fmt.Sprint(otherJob.peer.addrs[0], ": another ompi-go process answered"))
}

func TestCallerWithoutTheKeyIsDropped(t *testing.T) {
	p := newPair(t)
	conn := must(net.Dial("tcp", p.peer.addrs[0].String()))
	defer conn.Close()
	// It has read the published address, and claims to be rank 0.
	_, _, err := listen(t, 0).challenge(conn, p.peer)
	wantError(t, err, errWrongKey.Error())
	must(conn.Write(make([]byte, confirmSize)))
	awaitDrop(t, conn)
	p.connect(t)
}

func awaitDrop(t *testing.T, conn net.Conn) {
	t.Helper()
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection was kept")
	}
}

func TestStrangersAreDropped(t *testing.T) {
	t.Parallel()
	p := newPair(t, "connect_timeout=300ms")
	p.caller.config.ConnectTimeout = time.Minute
	for _, words := range []string{"", "omp", "GET / HTTP/1.0\r\n\r\n", magic + strings.Repeat("\xff", helloSize)} {
		conn := must(net.Dial("tcp", p.peer.addrs[0].String()))
		defer conn.Close()
		must(io.WriteString(conn, words))
		defer awaitDrop(t, conn)
	}
	p.connect(t)
}

func TestSilentCallersMakeRoom(t *testing.T) {
	p := newPair(t, "connect_timeout=1h")
	conns := make([]net.Conn, spareCallers+4)
	for i := range conns {
		conns[i] = must(net.Dial("tcp", p.peer.addrs[0].String()))
		defer conns[i].Close()
	}
	p.connect(t)
	awaitDrop(t, conns[0])
}

func TestFullPortRange(t *testing.T) {
	taken := mock(t, "").Port()
	_, err := Listen(must(configure(t, fmt.Sprint("port_min_v4=", taken), "port_range_v4=1")), hostOf(0))
	wantError(t, err, fmt.Sprintf("no port from %d to %[1]d is free", taken), "btl_tcp_port_range_v4")
}

func TestPortRange(t *testing.T) {
	for range 3 {
		if port := listen(t, 0, "port_min_v4=21000", "port_range_v4=500").Places()[0].Port(); port < 21000 || port >= 21500 {
			t.Errorf("listens on port %d", port)
		}
	}
}

func FuzzDecodePeer(f *testing.F) {
	f.Add((&Peer{key: make([]byte, keySize), addrs: []netip.AddrPort{netip.MustParseAddrPort("[::1]:80")}}).encode())
	f.Add([]byte{addressVersion, 200})
	f.Fuzz(func(t *testing.T, b []byte) {
		if p, err := decodePeer(0, b); err == nil && string(p.encode()) != string(b) {
			t.Errorf("%x was read as %x", b, p.encode())
		}
	})
}

// No socket gets as far as listening for other hosts here.
func TestAWideningThatHasFailedIsNotTakenForDone(t *testing.T) {
	n, refusal := listen(t, 0), errors.New("the socket cannot be prepared")
	n.config.Prepare = func(int) error { return refusal }
	if n.Widen() == nil {
		t.Skip("this host has no address but loopback")
	}
	if err := n.Widen(); !errors.Is(err, refusal) {
		t.Errorf("the second try gave the error %v, and the rank listens on %v", err, n.Places())
	}
}
