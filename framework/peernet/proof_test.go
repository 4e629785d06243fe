package peernet

import (
	"bytes"
	"context"
	"net"
	"slices"
	"testing"
	"time"
)

// script is a connection whose other end says its lines, whatever it hears.
type script struct {
	net.Conn
	lines *bytes.Reader
}

func (s script) Read(b []byte) (int, error) { return s.lines.Read(b) }
func (script) Write(b []byte) (int, error)  { return len(b), nil }
func (script) SetDeadline(time.Time) error  { return nil }
func (script) LocalAddr() net.Addr          { return &net.TCPAddr{IP: net.IPv6loopback} }
func (s script) RemoteAddr() net.Addr       { return s.LocalAddr() }

// Without a rank's secret, no bytes pass for its proof, as a caller or as a listener.
func FuzzProof(f *testing.F) {
	n := listen(f, 1)
	other := must(n.Peer(0, listen(f, 0).Address()))
	for _, start := range []string{"", "\x01", "\x02", "\xff\xff\xff\xff"} {
		f.Add(append([]byte(magic+start), make([]byte, answerSize+confirmSize)...))
	}
	f.Add([]byte(magic))
	f.Add([]byte("GET / HTTP/1.1\r\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		if _, _, err := n.challenge(script{lines: bytes.NewReader(input)}, other); err == nil {
			t.Error("it passed for a listener")
		}
		lookup := func(_ context.Context, rank int) (*Peer, error) {
			if rank < 0 || rank >= n.procs.Len() {
				t.Errorf("rank %d was looked up", rank)
			}
			return other, nil
		}
		// Whoever has seen the job's addresses can make the cookie.
		end := min(len(input), helloSize-macSize)
		withCookie := slices.Concat(input[:end], mac(n.self.key, "knock", input[:end]), input[end:])
		for _, lines := range [][]byte{input, withCookie} {
			if _, _, err := n.admit(t.Context(), script{lines: bytes.NewReader(lines)}, lookup); err == nil {
				t.Error("it passed for a caller")
			}
		}
	})
}

func TestAnEntryWithTooManyAddressesIsRefused(t *testing.T) {
	p := listen(t, 0).self
	p.addrs = slices.Repeat(p.addrs[:1], maxAddrs)
	must(decodePeer(0, p.encode()))
	p.addrs = append(p.addrs, p.addrs[0])
	_, err := decodePeer(0, p.encode())
	wantError(t, err, "fields")
}
