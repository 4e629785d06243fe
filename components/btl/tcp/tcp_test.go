package tcp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/btl"
	"github.com/ompi-go/ompi-go/mpierr"
)

func TestFramesOfAllSizesKeepTheirOrder(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		a, b := newPair(t, v)
		random := rand.New(rand.NewPCG(1, 2))
		for range 3 {
			sizes := []int{0, copyLimit, copyLimit + 1, readSize - prefixSize, loanSize, loanSize, a.c.limits.Frame}
			for range 100 {
				sizes = append(sizes, random.IntN(1<<random.IntN(18)))
			}
			a.send(b, sizes...)
			b.send(a, sizes...)
		}
		a.awaitAllFrom(b)
		b.awaitAllFrom(a)
		if b.placed == 0 {
			t.Error("no frame was read straight into its place")
		}
	})
}

func TestRanksThatDialAtOnceShareOneConnection(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		const size = 6
		ranks := newJob(t, slices.Repeat([]variant{v}, size)...)
		before := openDescriptors()
		eachPair := func(f func(a, b *rank)) {
			for _, a := range ranks {
				for _, b := range ranks {
					if a != b {
						f(a, b)
					}
				}
			}
		}
		for _, r := range ranks {
			r.engine.Lock() // so that no call is answered before all are made
		}
		eachPair(func(a, b *rank) { a.post(b, 10) })
		for _, r := range ranks {
			r.engine.Unlock()
		}
		eachPair(func(a, b *rank) { a.send(b, 20, 30) })
		eachPair((*rank).awaitAllFrom)
		const perSet = 2
		ranks[0].await("the spare connections to close", func() bool { return openDescriptors() == before+size*(perSet+size-1) })
	})
}

func TestEitherRankCanDial(t *testing.T) {
	for caller := range 2 {
		ranks := newJob(t, with("tls=true"), with("tls=true"))
		ranks[caller].send(ranks[1-caller], 1)
		ranks[1-caller].awaitAllFrom(ranks[caller])
	}
}

func TestNothingIsPolledBeforeTheFirstConnection(t *testing.T) {
	a, b := newPair(t, variant{})
	a.do(func() {
		if err := a.router.Link(b.number).Err(); err != nil || a.c.poller != nil || a.c.endpoints[b.number].state != unconnected {
			t.Errorf("choosing a route did more than that, or failed: %v", err)
		}
	})
}

// A rank that polls now and then must not have to wait for its quietPolls'th poll.
func TestQuietPollerHearsItsDoorbell(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		a, b := connectedPair(t, v)
		b.do(func() {
			p := b.c.poller
			for p.busy > 0 || p.look || p.rung.Load() || p.polls%quietPolls != 0 {
				p.Poll()
			}
			a.send(b, 1)
			a.await("the doorbell", p.rung.Load)
			if !p.Poll() || b.received[a.number] != 2 {
				t.Error("the poll after the ring missed the frame")
			}
		})
	})
}

func TestCloseDeliversWhatWasAccepted(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		before := openDescriptors()
		a, b := connectedPair(t, v)
		closed := make(chan error)
		b.do(func() {
			a.fill(b, loanSize) // the last is a loan that is partly written
			a.engine.Lock()
			b.post(a, 100) // unread input would make a plain close a reset
			go func() {
				defer a.engine.Unlock()
				closed <- a.router.Close()
			}()
		})
		if err := <-closed; err != nil {
			t.Error(err)
		}
		b.awaitAllFrom(a)
		b.await("the goodbye", func() bool { return b.c.endpoints[a.number].state == departed })
		a.do(func() {
			if a.unfinished != 0 || a.sendErr != nil {
				t.Errorf("%d transfers have not ended, and one ended with %v", a.unfinished, a.sendErr)
			}
		})
		if err := b.close(); err != nil || openDescriptors() != before {
			t.Errorf("closing gave %v, and left %d descriptors", err, openDescriptors()-before)
		}
	})
}

func TestFramesOutliveAReset(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("elsewhere, Close waits for the peer to close too")
	}
	a, b := connectedPair(t, with("gather=false"))
	b.do(func() {
		a.send(b, 1, 20000)
		must(0, a.close())
		for b.c.endpoints[a.number].writeErr == nil {
			b.post(a, 1)
		}
	})
	b.awaitLoss(a, "it has finalized")
	b.awaitAllFrom(a)
}

func TestCloseIsBounded(t *testing.T) {
	a, b := connectedPair(t, with("close_timeout=50ms"))
	b.do(func() {
		a.fill(b, loanSize)
		wantError(t, a.close(), "rank 1 has not taken all that was sent to it within btl_tcp_close_timeout")
	})
	b.awaitLoss(a, "tcp: ")
}

func TestCloseWhileConnecting(t *testing.T) {
	before := openDescriptors()
	a, b := newPair(t, variant{})
	b.do(func() {
		a.send(b, 1)
		b.post(a, 1)
		time.Sleep(20 * time.Millisecond)
		if err := errors.Join(a.close(), b.router.Close()); err != nil {
			t.Error(err)
		}
	})
	if left := openDescriptors() - before; left != 0 {
		t.Errorf("%d descriptors are left", left)
	}
}

func TestFinalizedPeerIsLostOnlyToASender(t *testing.T) {
	a, b := connectedPair(t, variant{})
	must(0, a.close())
	b.await("the goodbye", func() bool { return b.c.endpoints[a.number].state == departed })
	b.do(func() {
		b.engine.Poll()
		if err := b.router.Lost(a.number); err != nil {
			t.Error(err)
		}
	})
	b.send(a, 1)
	b.awaitLoss(a, "it has finalized")
}

func TestPeerThatQuitsIsLostAfterItsFrames(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		a, b := connectedPair(t, v)
		a.do(func() {
			a.post(b, 1)
			a.post(b, 20000)
			a.router.Abandon()
			must(0, a.router.Close())
		})
		b.awaitLoss(a, "its connection closed before it finalized")
		b.awaitAllFrom(a)
	})
}

func TestResetFailsALoan(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		a, b := connectedPair(t, v)
		b.do(func() {
			a.do(func() { // or the rest might yet go, as the socket's buffer grows
				for a.unfinished == 0 {
					a.post(b, loanSize)
				}
				b.c.endpoints[a.number].end(errGivenUp)
			})
		})
		a.awaitLoss(b, "tcp: ")
		a.do(func() {
			if a.unfinished != 0 || mpierr.ClassOf(a.sendErr) != mpierr.ProcFailed {
				t.Errorf("%d transfers have not ended, and one ended with %v", a.unfinished, a.sendErr)
			}
		})
	})
}

func TestPeerGivenUpCannotConnect(t *testing.T) {
	a, b := newPair(t, variant{})
	b.do(func() { b.c.DelProcs([]int{a.number}) })
	a.send(b, 1)
	a.awaitLoss(b, "rank 0 cannot connect to rank 1 (127.0.0.1:")
}

func TestOversizedFrameLosesThePeer(t *testing.T) {
	a, b := connectedPair(t, variant{})
	a.do(func() { must(a.c.endpoints[b.number].socket.Write(binary.LittleEndian.AppendUint32(nil, 1<<30), nil)) })
	b.awaitLoss(a, "a frame of 1073741824 bytes")
}

func TestStrayReceiptLosesThePeer(t *testing.T) {
	a, b := connectedPair(t, variant{})
	a.do(func() {
		must(a.c.endpoints[b.number].socket.Write(binary.LittleEndian.AppendUint32(nil, receipt), nil))
	})
	b.awaitLoss(a, "a receipt that was not asked for")
}

// The system reads spliced memory late, so its owner must not have it back while the socket holds it.
func TestSplicedPayloadIsLentUntilItIsRead(t *testing.T) {
	a, b := connectedPair(t, with("zero_copy_min=1", "max_send_size=4k", "eager_limit=4k"))
	b.do(func() {
		a.send(b, 8<<10) // far less than a socket takes
		a.do(func() {
			if !a.c.splicer.Usable() {
				t.Skip("this system does not splice")
			}
			if a.engine.Poll(); a.unfinished != 1 {
				t.Error("the transfer ended before its peer had read it")
			}
		})
	})
	a.await("the receipt", func() bool { return a.unfinished == 0 && a.sendErr == nil })
	b.awaitAllFrom(a)
}

func TestSplicedPayloadIsNotDeliveredOnceItsOwnerHasItBack(t *testing.T) {
	a, b := connectedPair(t, with("zero_copy_min=1", "max_send_size=4k", "eager_limit=4k"))
	b.do(func() {
		a.do(func() {
			if !a.c.splicer.Usable() {
				t.Skip("this system does not splice")
			}
			payload := bytes.Clone(content(1, 8<<10))
			a.unfinished++
			a.router.Link(b.number).Post(&btl.Transfer{Header: btl.Header{ID: 1, Aux: 8 << 10}, Data: datatype.Bytes(payload), Owner: a})
			a.router.Lose(b.number, errors.New("it is given up"))
			if a.engine.Poll(); a.unfinished != 0 || a.sendErr == nil {
				t.Fatal("the transfer has not failed")
			}
			clear(payload)
		})
	})
	b.awaitLoss(a, "connection reset")
}

func TestLoansCrossWithoutDeadlock(t *testing.T) {
	eachVariant(t, func(t *testing.T, v variant) {
		a, b := connectedPair(t, v)
		for range 8 {
			a.send(b, loanSize, 1, loanSize/2)
			b.send(a, loanSize, 1, loanSize/2)
		}
		for _, r := range []*rank{a, b} {
			r.await("its loans", func() bool { return r.unfinished == 0 && r.sendErr == nil })
		}
		a.awaitAllFrom(b)
		b.awaitAllFrom(a)
	})
}

func TestALackOfMemoryIsNotThePeersFault(t *testing.T) {
	a, b := connectedPair(t, variant{})
	a.do(func() { a.c.endpoints[b.number].fail(syscall.ENOMEM) })
	a.awaitLoss(a, "for a fault in rank 0 itself")
	a.do(func() {
		if err := a.router.Lost(b.number); err != nil {
			t.Error(err)
		}
	})
}

func TestCloseTellsOfABadSendBuffer(t *testing.T) {
	a, b := connectedPair(t, with("sndbuf=48k", "rcvbuf=48k", "zero_copy_min=0"))
	memory := must(syscall.Mmap(-1, 0, loanSize, syscall.PROT_READ, syscall.MAP_ANON|syscall.MAP_PRIVATE))
	t.Cleanup(func() { must(0, syscall.Munmap(memory)) })
	a.engine.Lock()
	defer a.engine.Unlock()
	b.do(func() { // so that most of it is left for Close
		a.router.Link(b.number).Post(&btl.Transfer{Data: datatype.Bytes(memory), Owner: a})
		must(0, syscall.Mprotect(memory, syscall.PROT_NONE))
	})
	wantError(t, a.router.Close(), "a send buffer cannot be read")
}

func TestStrayAcknowledgementLosesThePeer(t *testing.T) {
	a, b := connectedPair(t, variant{})
	b.do(b.router.EnableRecovery)
	a.do(func() {
		a.router.Link(b.number).Post(&btl.Transfer{Header: btl.Header{Kind: btl.KindControl, Op: math.MaxUint8, Arg: 2}, Owner: a})
	})
	b.awaitLoss(a, "it acknowledged 2 frames of 1")
}

func TestTLSMismatchIsExplained(t *testing.T) {
	a := newJob(t, with("tls=true"), with("tls=false"))[0]
	a.do(func() { wantError(t, a.router.Link(1).Err(), "btl_tcp_tls is true in rank 0 and false in rank 1") })
}

func TestTLSHidesThePayload(t *testing.T) {
	for setting, visible := range map[string]bool{"tls=true": false, "tls=false": true} {
		a, b := connectedPair(t, with(setting))
		b.do(func() {
			a.send(b, 100)
			e, seen := b.c.endpoints[a.number], make([]byte, 1000)
			a.await("the packet", func() bool { return must(e.socket.Read(seen)) > 0 })
			if got := slices.Equal(seen[prefixSize:][:100], content(1, 100)); got != visible {
				t.Errorf("with %s, the payload is on the wire: %t", setting, got)
			}
			e.end(errGivenUp)
		})
	}
}

func TestBadParameters(t *testing.T) {
	for setting, want := range map[string]string{
		"peer_timeout=1s":   "at least 2s",
		"eager_limit=1g":    "btl_tcp_eager_limit",
		"port_min_v4=70000": "btl_tcp_port_min_v4",
	} {
		_, err := with(setting).register()
		wantError(t, err, want)
	}
}

type counter struct{ frames int }

func (c *counter) Deliver(int, *btl.Header, []byte)   { c.frames++ }
func (c *counter) Place(int, *btl.Header, int) []byte { return nil }

func TestNoAllocationPerFrame(t *testing.T) {
	a, b := connectedPair(t, variant{})
	a.engine.Lock()
	defer a.engine.Unlock()
	b.do(func() {
		var got counter
		b.router.Handle(btl.KindPML, &got)
		link, header := a.router.Link(b.number), new(btl.Header)
		allocations := testing.AllocsPerRun(200, func() {
			got.frames = 0
			for _, size := range [...]int{8, 8, 8, 1000} {
				if !link.TrySend(header, datatype.Bytes(noise[:size])) {
					t.Fatal("a frame was refused")
				}
			}
			for got.frames < 4 {
				a.engine.Poll()
				b.engine.Poll()
			}
		})
		if allocations != 0 {
			t.Errorf("%v allocations for four frames", allocations)
		}
	})
}
