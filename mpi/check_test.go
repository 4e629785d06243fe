package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// wantMistake fails the test unless err has the class, names so many different lines of this file, and matches the pattern.
func wantMistake(t testing.TB, err, class error, lines int, pattern string) {
	t.Helper()
	wantClass(t, err, class)
	named := map[string]bool{}
	for _, line := range regexp.MustCompile(`check_test\.go:\d+`).FindAllString(err.Error(), -1) {
		named[line] = true
	}
	if len(named) < lines || !regexp.MustCompile(pattern).MatchString(err.Error()) {
		t.Fatalf("got the error %q, want %d lines and %q", err, lines, pattern)
	}
}

func errorOfWait(r mpi.Request) error {
	_, err := r.Wait()
	return err
}

func TestCheckCatchesChangedBuffers(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		data := make([]int, 4)
		if c.Rank() == 1 {
			must(t, c.Barrier())
			_, err := c.Recv(mpi.Slice(data), 0, 0)
			must(t, errors.Join(err, c.Send(mpi.Slice(data), 0, 0)))
			return
		}
		sent, inbox := c.Issend(mpi.Slice(data), 1, 0), make([]int, 4)
		received := c.Irecv(mpi.Slice(inbox), 1, 0)
		data[3], inbox[0] = 1, 1
		must(t, c.Barrier())
		wantMistake(t, errorOfWait(sent), mpi.ErrBuffer, 1, "the buffer of Issend, at .* was changed")
		wantMistake(t, errorOfWait(received), mpi.ErrBuffer, 1, "the buffer of Irecv, at .* was changed")
	})
}

func TestCheckCatchesSharedBuffers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
		column, err := datatype.Vector(4, 1, 4, datatype.Int)
		must(t, err)
		file, err := mpi.FileOpen(c, path, mpi.ModeCreate|mpi.ModeReadWrite, nil)
		must(t, err)
		defer file.Close()
		grid := make([]int, 16)
		first := c.Irecv(mpi.Typed(grid, 1, column), 0, 0)
		second := c.Irecv(mpi.Typed(grid[1:], 1, column), 0, 1) // it lies among the first's runs, and shares none
		inTheWay := mpi.Slice(grid[12:13])
		for call, err := range map[string]error{
			"Irecv":         errorOfWait(c.Irecv(inTheWay, 0, 2)),
			"Send":          c.Send(inTheWay, 0, 2),
			"Bcast":         c.Bcast(inTheWay, 0),
			"Iallreduce":    errorOfWait(c.Iallreduce(mpi.InPlace, inTheWay, mpi.Sum)),
			"File.IwriteAt": errorOfWait(file.IwriteAt(inTheWay, 0)),
		} {
			wantMistake(t, err, mpi.ErrBuffer, 2, call+", at .* memory that Irecv, at .* still writes")
		}
		source := mpi.Slice([]int{1, 2, 3, 4})
		must(t, mpi.WaitAll(c.Issend(source, 0, 0), c.Issend(source, 0, 1), first, second))
		must(t, c.Bcast(inTheWay, 0))
		if grid[12] != 4 || grid[13] != 4 {
			t.Errorf("the grid is %v", grid)
		}
	})
}

func TestCheckCatchesTheBuffersOfAccessesAndCollectives(t *testing.T) {
	for _, component := range []string{"shm", "am"} {
		mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
			win, _, err := mpi.WinAllocate[int](c, 2, nil)
			must(t, err)
			x, peer := 1, mpi.Target{Rank: 1 - c.Rank()}
			must(t, errors.Join(win.LockAll(), win.Put(mpi.Ptr(&x), peer)))
			wantMistake(t, win.Get(mpi.Ptr(&x), peer), mpi.ErrBuffer, 2, "Win.Get, at .* writes memory that Win.Put, at .* still reads")
			if component == "shm" { // the other may read it at any time
				x++
				wantMistake(t, win.FlushAll(), mpi.ErrBuffer, 2, `the buffer of Win.Put, at .* was changed .* \(as seen in Win.FlushAll`)
			}
			must(t, errors.Join(win.UnlockAll(), win.Free()))

			var sum int
			if c.Rank() == 1 {
				must(t, errorOfWait(c.Irecv(mpi.Buffer{}, 0, 0)))
				must(t, errorOfWait(c.Iallreduce(mpi.Ptr(&x), mpi.Ptr(&sum), mpi.Sum)))
				return
			}
			request := c.Iallreduce(mpi.Ptr(&x), mpi.Ptr(&sum), mpi.Sum)
			x++
			must(t, c.Send(mpi.Buffer{}, 1, 0))
			wantMistake(t, errorOfWait(request), mpi.ErrBuffer, 1, "the buffer of Iallreduce, at .* was changed")
		}, mpi.WithParam("osc", component))
	}
}

type (
	intFirst struct {
		I int64
		F float64
	}
	intOnly struct {
		I, J int64
	}
	floatFirst struct {
		F float64
		I int64
	}
)

func TestCheckComparesTheSignaturesOfMessages(t *testing.T) {
	for _, btl := range []string{"self,shm", "self,tcp"} {
		mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
			for _, x := range []struct {
				send, recv mpi.Buffer
				mistake    string
			}{
				{mpi.Slice(make([]intFirst, 2)), mpi.Slice(make([]floatFirst, 2)), "sent Int64 with tag 0, but the receive buffer holds Float64"},
				{mpi.Slice(make([]intFirst, 9000)), mpi.Slice(make([]intOnly, 9000)), "sent Float64 from byte 8 on .* holds Int64"},
				{mpi.Ptr(new(int64)), mpi.Ptr(new(intFirst)), ""},
				{mpi.Slice(make([]intFirst, 4)), mpi.Slice(make([][2]intFirst, 3)), ""},
				{mpi.Slice(make([]intFirst, 2)), mpi.Slice(make([]byte, 32)), ""},
				{mpi.Slice(make([]byte, 32)), mpi.Slice(make([]floatFirst, 2)), ""},
			} {
				if c.Rank() == 0 {
					must(t, c.Send(x.send, 1, 0))
				} else if _, err := c.Recv(x.recv, 0, 0); x.mistake == "" {
					must(t, err)
				} else {
					wantMistake(t, err, mpi.ErrType, 2, x.mistake+"; it came from Send, at .* to Recv, at")
				}
			}
		}, withParams("btl", btl, "btl_tcp_if_include", "lo")...)
	}
}

func TestCheckComparesTheSignaturesOfCollectives(t *testing.T) {
	mpitest.Run(t, 3, func(t testing.TB, c *mpi.Comm) {
		ring, err := c.CartCreate([]int{3}, []bool{true}, false)
		must(t, err)
		ones := []int{1, 1, 1}
		calls := map[string]func(buffer func(n int) mpi.Buffer, t *datatype.Type) error{
			"Bcast":     func(b func(int) mpi.Buffer, _ *datatype.Type) error { return c.Bcast(b(2), 0) },
			"Igather":   func(b func(int) mpi.Buffer, _ *datatype.Type) error { return errorOfWait(c.Igather(b(1), b(3), 1)) },
			"Scatterv":  func(b func(int) mpi.Buffer, _ *datatype.Type) error { return c.Scatterv(b(3), ones, nil, b(1), 2) },
			"Allgather": func(b func(int) mpi.Buffer, _ *datatype.Type) error { return c.Allgather(mpi.InPlace, b(3)) },
			"Alltoallw": func(b func(int) mpi.Buffer, t *datatype.Type) error {
				types := []*datatype.Type{t, t, t}
				return c.Alltoallw(b(3), ones, nil, types, b(3), ones, nil, types)
			},
			"NeighborAlltoall": func(b func(int) mpi.Buffer, _ *datatype.Type) error { return ring.NeighborAlltoall(b(2), b(2)) },
		}
		ints := func(n int) mpi.Buffer { return mpi.Slice(make([]int, n)) }
		floats := func(n int) mpi.Buffer { return mpi.Slice(make([]float64, n)) }
		bytes := func(n int) mpi.Buffer { return mpi.Slice(make([][8]byte, n)) }
		eight, err := datatype.Of[[8]byte]()
		must(t, err)
		for _, name := range []string{"Bcast", "Igather", "Scatterv", "Allgather", "Alltoallw", "NeighborAlltoall"} {
			var wrong, right error
			if call := calls[name]; c.Rank() == 2 {
				wrong, right = call(floats, datatype.Float64), call(bytes, eight)
			} else {
				wrong, right = call(ints, datatype.Int), call(ints, datatype.Int)
			}
			wantMistake(t, wrong, mpi.ErrNotSame, 1, "the datatype differs, for rank . sends .*64 where rank . expects .*64: rank . called "+name)
			must(t, right)
		}
	})
}

func TestCheckedMessagesAllocateNothing(t *testing.T) {
	mpitest.Run(t, 1, func(t testing.TB, c *mpi.Comm) {
		var out, in int
		var err error
		allocations := testing.AllocsPerRun(1000, func() {
			err = mpi.WaitAll(c.Irecv(mpi.Ptr(&in), 0, 0), c.Isend(mpi.Ptr(&out), 0, 0))
		})
		if must(t, err); allocations != 0 {
			t.Errorf("got %v allocations a round", allocations)
		}
	})
}

var soon = mpi.WithParam("mpi_check_deadlock_time", "20ms")

func TestCheckBreaksDeadlocks(t *testing.T) {
	receive := func(c *mpi.Comm, source int) error {
		_, err := c.Recv(mpi.Buffer{}, source, 0)
		return err
	}
	for name, x := range map[string]struct {
		body    func(c *mpi.Comm) error
		pattern string
	}{
		"receives":   {func(c *mpi.Comm) error { return receive(c, 1-c.Rank()) }, "rank . is in Recv from rank ., tag 0, on world, at .*, and rank . is in Recv"},
		"any source": {func(c *mpi.Comm) error { return receive(c, mpi.AnySource) }, "in Recv from any rank"},
		"buffering":  {func(c *mpi.Comm) error { return c.Send(mpi.Ptr(new(int)), 1-c.Rank(), 0) }, "in Send of 8 bytes .* no send is buffered"},
		"collective": {func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				return c.Barrier()
			}
			return errorOfWait(c.Irecv(mpi.Buffer{}, 0, 0))
		}, "in Barrier on world"},
		"locks": {func(c *mpi.Comm) error {
			win, _, err := mpi.WinAllocate[int](c, 1, nil)
			return errors.Join(err, win.Lock(mpi.LockExclusive, c.Rank()), c.Barrier(), win.Lock(mpi.LockExclusive, 1-c.Rank()))
		}, "in Win.Lock to rank"},
		"window": {func(c *mpi.Comm) error {
			win, _, err := mpi.WinAllocate[int](c, 1, nil)
			if err == nil && c.Rank() == 0 {
				defer win.Free() //nolint:errcheck // which rank 1 has given up by then
				return receive(c, 1)
			}
			return errors.Join(err, win.Free())
		}, "in Win.Free"},
	} {
		for _, btl := range []string{"self,shm", "self,tcp"} {
			t.Run(fmt.Sprint(name, " ", btl), func(t *testing.T) {
				mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
					err := x.body(c)
					if wantMistake(t, err, mpi.ErrOther, 1, x.pattern); !errors.Is(err, mpi.ErrDeadlock) {
						t.Errorf("%v is no ErrDeadlock", err)
					}
					if name != "window" { // where the deferred call makes a second deadlock
						_, err = c.Sendrecv(mpi.Buffer{}, 1-c.Rank(), 1, mpi.Buffer{}, 1-c.Rank(), 1)
						must(t, err)
					}
				}, append(withParams("btl", btl, "btl_tcp_if_include", "lo", "mpi_check_buffering", "true"), soon)...)
			})
		}
	}
}

// Both ranks wait for each other for many times mpi_check_deadlock_time, but one has a way out.
func TestCheckAccusesNoWaitThatHasAWayOut(t *testing.T) {
	const long = 150 * time.Millisecond
	for name, wait := range map[string]func(c *mpi.Comm) error{
		"goroutine": func(c *mpi.Comm) error {
			var sender sync.WaitGroup
			defer sender.Wait()
			sender.Go(func() {
				<-time.After(long)
				c.Isend(mpi.Buffer{}, 0, 0)
			})
			return errorOfWait(c.Irecv(mpi.Buffer{}, 0, 0))
		},
		"context": func(c *mpi.Comm) error {
			ctx, cancel := context.WithTimeout(context.Background(), long)
			defer cancel()
			if _, err := c.Irecv(mpi.Buffer{}, 1, 0).WaitOrCancel(ctx); !errors.Is(err, mpi.ErrCanceled) {
				return fmt.Errorf("the wait has ended with %w", err)
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
				if c.Rank() == 0 {
					must(t, wait(c))
				}
				must(t, c.Barrier())
			}, soon)
		})
	}
}
