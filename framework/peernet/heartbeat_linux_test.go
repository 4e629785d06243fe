package peernet

import (
	"errors"
	"io"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// deafen has the system drop every packet for c, as if the other host were gone.
func deafen(t *testing.T, c *Conn) {
	drop := unix.SockFprog{Len: 1, Filter: &unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K}}
	var err error
	control := must(c.SyscallConn()).Control(func(fd uintptr) {
		if err = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &drop); packetsIn(int(fd)) == 0 {
			err = errors.New("the system counts no packets")
		}
	})
	if err = errors.Join(control, err); err != nil {
		t.Skip(err)
	}
}

func TestAWatchedConnectionTellsAVanishedPeerFromAQuietOne(t *testing.T) {
	p := newPair(t, "peer_timeout=2s")
	quiet, quietPeer := p.connect(t)
	cut, _ := p.connect(t)
	patient := quiet.Stream()
	deafen(t, cut)
	broken := cut.Stream()

	// With data under way the system sends no keep-alive probes, and would go on for minutes.
	must(broken.Write([]byte("anybody there?")))
	if err := broken.SetDeadline(time.Now().Add(30 * time.Second)); err != nil {
		t.Fatal(err)
	}
	_, err := broken.Read(make([]byte, 1))
	wantError(t, err, "its host has stopped answering (btl_tcp_peer_timeout is 2s)")

	must(quietPeer.Write([]byte{1}))
	if _, err := io.ReadFull(patient, make([]byte, 1)); err != nil {
		t.Errorf("a peer that only had nothing to say was given up: %v", err)
	}
}
