package memfd

import (
	"bytes"
	"net"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/internal/shmem/initshm"
)

// strictInbox touches all that it is given.
type strictInbox struct {
	t    *testing.T
	size int
	gone int
}

func (in *strictInbox) Rung() {}

func (in *strictInbox) Gone(peer int, _ error) {
	if in.gone++; peer < 0 || in.gone > 1 {
		in.t.Errorf("death number %d is that of rank %d", in.gone, peer)
	}
}

func (in *strictInbox) Offered(from int, o initshm.Offer) {
	f := o.File
	if from < 0 || len(o.Name) >= maxPacket || (f == nil) == (o.Err == nil) {
		in.t.Errorf("rank %d has offered %+v", from, o)
	}
	if f == nil {
		return
	}
	defer f.Close()
	if f.Size() != in.size {
		in.t.Errorf("a file of %d bytes has %d", in.size, f.Size())
	} else if in.size > 0 {
		s := must(f.Map(0, in.size))
		clear(s.Bytes())
		s.Release()
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openDescriptors() int { return len(must(os.ReadDir("/proc/self/fd"))) }

// FuzzPackets takes a packet from each line, whose first byte says how many descriptors ride along.
func FuzzPackets(f *testing.F) {
	const greeting = "\x00h\x01\x00\x00\x00\n"
	for _, seed := range []string{
		greeting + "\x01oring\n\x01prings\n\x00r\n\x00nring\x00no room",
		greeting + "\x00olacks its descriptor\n\x03ohas too many",
		greeting + "\x01r\n\x02nring\n\x01?",
		"\x01h\xff\xff\xff\xff\n\x00r",
		"\x01otoo early",
	} {
		f.Add([]byte(seed), uint16(100))
		f.Add([]byte(seed), uint16(0))
	}
	f.Fuzz(func(t *testing.T, lines []byte, size uint16) {
		pair := must(unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0))
		file := os.NewFile(uintptr(pair[0]), "reader")
		defer file.Close()
		conn := must(net.FileConn(file)).(*net.UnixConn)
		defer conn.Close()
		memory := must(create(int(size)))
		for line := range bytes.SplitSeq(lines, []byte("\n")) {
			if len(line) == 0 {
				continue
			}
			var control []byte
			if n := line[0] % 4; n > 0 {
				control = unix.UnixRights([]int{memory, memory, memory}[:n]...)
			}
			_ = unix.Sendmsg(pair[1], line[1:], control, nil, 0) // what does not fit is left out
		}
		_, _ = unix.Close(memory), unix.Close(pair[1])

		before := openDescriptors()
		c := &carrier{inbox: &strictInbox{t: t, size: int(size)}}
		c.read(conn, unknown)
		if after := openDescriptors(); after > before {
			t.Errorf("%d descriptors have leaked", after-before)
		}
	})
}
