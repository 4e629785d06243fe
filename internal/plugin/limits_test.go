package plugin_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/examples/plugins/unix"
	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/mpi"
)

// The limits of docs/limits.md.
const (
	frameLimit   = 64 << 10
	messageLimit = 256 << 20
)

// swap exchanges the same n bytes with a peer.
func swap(c *mpi.Comm, peer, n int) error {
	sent, got := make([]byte, n), make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
	if _, err := c.Sendrecv(mpi.Slice(sent), peer, 0, mpi.Slice(got), peer, 0); err != nil || bytes.Equal(got, sent) {
		return err
	}
	return errors.New("the message has changed")
}

func TestLongMessagesAreCutIntoFrames(t *testing.T) {
	s := settings(unixFolder(t), "btl", "unix", "btl_unix_max_send_size", "4m")
	errs, _ := run(func(world *mpi.Comm) error {
		peer := 1 - world.Rank()
		return errors.Join(swap(world, peer, frameLimit), swap(world, peer, frameLimit+1), swap(world, peer, 3<<20+1))
	}, s, s)
	check(t, errors.Join(errs...))
}

func TestAPeerThatSendsALongerFrameIsGivenUp(t *testing.T) {
	dir, words := unixFolder(t), []string{"btl", "unix", "btl_unix_max_send_size", "4m"}
	errs, _ := runWith([]framework.Factory{unix.Factory()}, func(world *mpi.Comm) error {
		peer := 1 - world.Rank()
		if err := swap(world, peer, frameLimit); err != nil {
			t.Errorf("at the limit: %v", err)
		}
		return errors.Join(world.Barrier(), swap(world, peer, 2*frameLimit))
	}, settings("", words...), settings(dir, words...))
	if wantError(t, errs[1], "unix: it sent a frame of ", "and a plugin takes 65536"); !errors.Is(errs[1], mpi.ErrProcFailed) {
		t.Errorf("the class of %v is wrong", errs[1])
	}
}

func TestFramesThatAreTooShortAreWarnedOf(t *testing.T) {
	s := settings(folder(t, "mca_btl_sink"), "btl_sink_priority", "70000", "btl_sink_frame", "255")
	errs, logs := run(func(world *mpi.Comm) error { return swap(world, 1-world.Rank(), 1000) }, s, s)
	if check(t, errors.Join(errs...)); strings.Count(logs, "(eager 255, frame 255) break the contract") != 2 {
		t.Errorf("the next BTL must take over, with one warning in each rank:\n%s", logs)
	}
}

func TestQuestionsAndAnswersHaveALimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a gigabyte")
	}
	s := settings(folder(t, "mca_coll_odd"), "coll_odd_fault", "long answer", "mca_base_component_timeout", "10m")
	const want = "may take 256 MiB, and this Plan takes more"
	errs, _ := run(func(world *mpi.Comm) error { return broadcast(world, 13) }, s, s)
	wantError(t, errs[1], "coll odd", want)

	errs, _ = run(func(world *mpi.Comm) error {
		wordy, err := world.DupWithInfo(mpi.Info{"hint": strings.Repeat("x", messageLimit)})
		if err != nil {
			return err
		}
		wantError(t, broadcast(wordy, 1), "coll odd", want)
		return broadcast(world, 1) // the plugin lives on
	}, s)
	check(t, errs[0])
}
