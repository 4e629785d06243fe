package control

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/internal/rte/inherit"
)

var samples = []Message{RankDied{3, "was killed"}, Aborting{-1, "two\nlines", true}}

// connect returns both ends of a channel, the rank's made as if inherited.
func connect(t *testing.T) (rank *Conn, launcher *os.File) {
	t.Helper()
	launcher, theirs, err := inherit.Pair("control")
	if err != nil {
		t.Fatal(err)
	}
	defer theirs.Close()
	fd, err := syscall.Dup(int(theirs.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	if other, err := Connect([]string{inherit.Entry(Variable, launcher, fd)}); other != nil || err != nil {
		t.Fatalf("another socket's entry gave %v, %v", other, err)
	}
	if rank, err = Connect([]string{inherit.Entry(Variable, theirs, fd)}); rank == nil {
		t.Fatalf("no channel: %v", err)
	}
	t.Cleanup(func() { _, _ = rank.Close(), launcher.Close() })
	return rank, launcher
}

func TestMessagesCrossBothWays(t *testing.T) {
	rank, launcher := connect(t)
	for _, m := range samples {
		if err := rank.Send(m); err != nil {
			t.Fatal(err)
		}
		frame, err := ReadFrame(launcher)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := launcher.Write(append([]byte("\x00\x00\x00\x08newer {}"), frame...)); err != nil {
			t.Fatal(err)
		}
		if got, err := rank.Receive(); err != nil || !reflect.DeepEqual(got, m) {
			t.Errorf("got %v, %v; want %v", got, err, m)
		}
	}
}

func TestEnds(t *testing.T) {
	rank, launcher := connect(t)
	_ = launcher.Close()
	if _, err := rank.Receive(); !errors.Is(err, ErrLauncherGone) {
		t.Errorf("Receive from a dead launcher: %v", err)
	}
	if err := rank.Send(samples[1]); !errors.Is(err, ErrLauncherGone) {
		t.Errorf("Send to a dead launcher: %v", err)
	}
	rank, _ = connect(t)
	go rank.Close()
	if _, err := rank.Receive(); !errors.Is(err, ErrClosed) {
		t.Errorf("Receive across Close: %v", err)
	}
}

func TestLengthIsBounded(t *testing.T) {
	if _, err := Encode(Aborting{Reason: strings.Repeat("x", MaxMessage)}); !errors.Is(err, ErrTooLong) {
		t.Errorf("Encode: %v", err)
	}
	if _, err := ReadFrame(strings.NewReader("\xff\xff\xff\xff")); !errors.Is(err, ErrTooLong) {
		t.Errorf("ReadFrame: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, m := range samples {
		frame, _ := Encode(m)
		f.Add(frame)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, _ := ReadFrame(bytes.NewReader(data))
		m, err := Decode(frame)
		if err != nil {
			return
		}
		frame, _ = Encode(m)
		if again, err := Decode(frame); err != nil || !reflect.DeepEqual(again, m) {
			t.Errorf("%v came back as %v, %v", m, again, err)
		}
	})
}
