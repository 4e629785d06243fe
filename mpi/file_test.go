package mpi_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/testing/filemodel"
	"github.com/ompi-go/ompi-go/internal/testing/race"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

const creating = mpi.ModeReadWrite | mpi.ModeCreate

// withFile runs ranks that have a new file open, and returns what it holds afterwards.
func withFile(t *testing.T, ranks int, body func(testing.TB, *mpi.Comm, *mpi.File), settings ...string) []byte {
	t.Helper()
	dir := t.TempDir()
	name := filepath.Join(dir, "file")
	mpitest.Run(t, ranks, func(t testing.TB, c *mpi.Comm) {
		f, err := mpi.FileOpen(c, name, creating, nil)
		must(t, err)
		body(t, c, f)
		wantEqual(t, len(surely(os.ReadDir(dir))), 1) // no hidden file
		must(t, f.Close())
	}, withParams(settings...)...)
	return surely(os.ReadFile(name))
}

// dealt is the view of one value in every so many.
func dealt(t *datatype.Type, rank, ranks int) mpi.View {
	return mpi.View{Disp: rank * t.Size(), Etype: t, Filetype: surely(datatype.Resized(t, 0, ranks*t.Size()))}
}

func TestRandomAccessesAgreeWithAModel(t *testing.T) {
	for i, c := range []struct {
		ranks, rounds, most int
		settings            []string
	}{
		{1, 30, 3000, nil}, {2, 40, 3000, nil}, {5, 40, 3000, nil}, {3, 6, 1 << 20, nil},
		{4, 40, 3000, []string{"topo_virtual_nodes", "2"}},
		{7, 40, 3000, []string{"topo_virtual_nodes", "3", "topo_virtual_mapping", "cyclic"}},
		{4, 8, 3 << 20, []string{"topo_virtual_nodes", "2"}},
		{3, 30, 3000, []string{"btl", "tcp"}},
		{3, 30, 3000, []string{"io", "posix"}},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			if race.Enabled {
				c.most = min(c.most, 200_000)
			}
			var want []byte
			got := withFile(t, c.ranks, func(t testing.TB, world *mpi.Comm, f *mpi.File) {
				contents, err := filemodel.Run(world, f, uint64(i), c.rounds, c.most)
				if must(t, err); world.Rank() == 0 {
					want = contents
				}
			}, c.settings...)
			if !bytes.Equal(got, want) {
				t.Error("the file differs from the model")
			}
		})
	}
}

// Many short pieces for another node take several bags, by their bytes and by their number.
func TestMuchDataForOneAggregator(t *testing.T) {
	const n = 400_000
	places := make([]int, n/10)
	for i := range places {
		places[i] = 4*i + i*i%7%2*2
	}
	irregular := surely(datatype.Resized(surely(datatype.IndexedBlock(1, places, datatype.Int)), 0, 4*len(places)*8))
	withFile(t, 2, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		for _, view := range []mpi.View{dealt(datatype.Int, c.Rank(), 2), {Disp: 8 * c.Rank(), Etype: datatype.Int, Filetype: irregular}} {
			out, together, alone := make([]int, n), make([]int, n), make([]int, n)
			for i := range out {
				out[i] = 2*i + c.Rank()
			}
			must(t, f.SetView(view, mpi.Info{"cb_nodes": "1", "cb_buffer_size": "8388608"}))
			must(t, errors.Join(second(f.WriteAll(mpi.Slice(out))), second(f.ReadAtAll(mpi.Slice(together), 0)), second(f.ReadAt(mpi.Slice(alone), 0))))
			if !slices.Equal(together, out) || !slices.Equal(alone, out) {
				t.Error("the data has changed")
			}
		}
	}, "topo_virtual_nodes", "2")
}

// Two ranks write the same bytes, and so as many as would fill the hole.
func TestAnOverlapHidesNoHole(t *testing.T) {
	if race.Enabled {
		t.Skip("the two writes race, as the standard says")
	}
	got := withFile(t, 2, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		if c.Rank() == 0 {
			must(t, second(f.WriteAt(mpi.Slice([]byte("......")), 0)))
		}
		pieces := surely(datatype.IndexedBlock(1, [][]int{{0, 2, 4}, {1, 2, 5}}[c.Rank()], datatype.Byte))
		must(t, f.SetView(mpi.View{Filetype: pieces}, mpi.Info{"romio_cb_write": "enable"}))
		must(t, second(f.WriteAll(mpi.Slice([]byte("xxx")))))
	})
	wantEqual(t, string(got), "xxx.xx")
}

// The ranks have opened the file apart, so only its locks tell one of the other.
func TestSievingUndoesNoShortWriteOfAnotherOpening(t *testing.T) {
	const n = 3000
	name := filepath.Join(t.TempDir(), "file")
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		f := surely(mpi.FileOpen(c.Session().Self(), name, creating, nil))
		must(t, errors.Join(f.SetView(dealt(datatype.Byte, c.Rank(), 2), nil), c.Barrier()))
		for i := range n {
			if c.Rank() == 0 {
				must(t, second(f.WriteAt(mpi.Slice([]byte("a")), i)))
			} else {
				must(t, second(f.WriteAt(mpi.Slice(bytes.Repeat([]byte("b"), n)), 0)))
			}
		}
		must(t, f.Close())
	})
	wantEqual(t, bytes.Count(surely(os.ReadFile(name)), []byte("ab")), n)
}

func TestViewsOfAnyReachTakeLittleMemory(t *testing.T) {
	const far, pieces = 1 << 40, 1 << 21
	dir := t.TempDir()
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		f := surely(mpi.FileOpen(c, filepath.Join(dir, "file"), creating|mpi.ModeDeleteOnClose, nil))
		apart := surely(datatype.HVector(2, 1, far, datatype.Int))
		must(t, f.SetView(mpi.View{Disp: 8 * c.Rank(), Etype: datatype.Int, Filetype: apart}, nil))
		got := make([]int, 2)
		must(t, errors.Join(second(f.WriteAll(mpi.Slice([]int{c.Rank(), 7}))), second(f.ReadAtAll(mpi.Slice(got), 0))))
		wantEqual(t, append(got, surely(f.Size()), surely(f.ByteOffset(1))), []int{c.Rank(), 7, far + 16, far + 8*c.Rank()})

		data := make([]byte, pieces)
		var before, after runtime.MemStats
		must(t, errors.Join(f.SetView(dealt(datatype.Byte, c.Rank(), 2), nil), c.Barrier()))
		runtime.ReadMemStats(&before)
		must(t, errors.Join(second(f.WriteAll(mpi.Slice(data))), second(f.ReadAtAll(mpi.Slice(data), 0))))
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > pieces/2 {
			t.Errorf("%d pieces take %d bytes", pieces, after.TotalAlloc-before.TotalAlloc)
		}
		must(t, f.Close())
	})
}

func TestPointers(t *testing.T) {
	got := withFile(t, 3, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		me := c.Rank()
		must(t, f.SetView(dealt(datatype.Uint16, me, 3), nil))
		first := f.Iwrite(mpi.Slice([]uint16{1}))
		must(t, errors.Join(second(f.WriteAll(mpi.Slice([]uint16{2, 3}))), waitFor(first), f.Sync()))
		wantEqual(t, []int{surely(f.Seek(0, io.SeekCurrent)), surely(f.Seek(-2, io.SeekEnd)), surely(f.ByteOffset(2))}, []int{3, 1, 12 + 2*me})
		in := []uint16{9, 9, 9}
		wantEqual(t, surely(f.Read(mpi.Slice(in))).Bytes, 4)
		wantEqual(t, in, []uint16{2, 3, 9})
		wantClass(t, second(f.Seek(-1, io.SeekStart)), mpi.ErrArg)

		must(t, errors.Join(f.SetSize(0), f.SetView(mpi.View{}, nil)))
		must(t, second(f.WriteOrdered(mpi.Slice(bytes.Repeat([]byte{'a' + byte(me)}, me)))))
		must(t, waitFor(f.IwriteOrdered(mpi.Slice([]byte{'0' + byte(me)}))))
		must(t, c.Barrier())
		for range 100 {
			must(t, errors.Join(second(f.WriteShared(mpi.Slice([]byte("xy")))), waitFor(f.IwriteShared(mpi.Slice([]byte("xy"))))))
		}
		must(t, f.Sync())
		wantEqual(t, surely(f.PositionShared()), 1206)
		wantEqual(t, surely(f.SeekShared(3, io.SeekStart)), 3)
		own := []byte{0}
		must(t, second(f.ReadOrdered(mpi.Slice(own))))
		wantEqual(t, string(own), strconv.Itoa(me))
		must(t, f.SetView(mpi.View{}, nil))
		wantEqual(t, surely(f.PositionShared()), 0)
	}, "topo_virtual_nodes", "2")
	wantEqual(t, string(got), "bcc012"+string(bytes.Repeat([]byte("xy"), 600)))
}

func TestAppendAndSequentialModes(t *testing.T) {
	name := filepath.Join(t.TempDir(), "log")
	must(t, os.WriteFile(name, []byte("old "), 0o600))
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		f := surely(mpi.FileOpen(c, name, mpi.ModeWriteOnly|mpi.ModeAppend|mpi.ModeSequential, nil))
		digit := mpi.Slice([]byte(strconv.Itoa(c.Rank())))
		must(t, second(f.WriteOrdered(digit)))
		wantClass(t, second(f.WriteAt(digit, 0)), mpi.ErrUnsupportedOperation)
		wantClass(t, f.SetView(mpi.View{}, nil), mpi.ErrArg)
		must(t, f.SetView(mpi.View{Disp: mpi.DisplacementCurrent}, nil))
		wantEqual(t, surely(f.View()).Disp, 6)
		must(t, errors.Join(second(f.WriteOrdered(digit)), f.Close()))
	})
	wantEqual(t, string(surely(os.ReadFile(name))), "old 0101")
}

func TestEachOfManyFilesHasItsOwnPointer(t *testing.T) {
	dir := t.TempDir()
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		c := surely(world.Dup())
		var files []*mpi.File
		for i := range 540 { // more than one table holds
			f := surely(mpi.FileOpen(c, filepath.Join(dir, "file"), creating, nil))
			must(t, second(f.SeekShared(i, io.SeekCurrent)))
			if files = append(files, f); i > 10 && i%100 != 0 {
				continue
			}
			must(t, f.Close())
			files[i] = nil
		}
		must(t, c.Free())
		for i, f := range files {
			if f != nil {
				wantEqual(t, surely(f.PositionShared()), i)
				must(t, f.Close())
			}
		}
	})
}

func TestExternal32(t *testing.T) {
	type particle struct {
		Mass float64
		Kind int16
	}
	const n = 500_000 // more than one stage, which ends inside a value
	got := withFile(t, 2, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		out := make([]particle, n*c.Rank()+1)
		for i := range out {
			out[i] = particle{1.5, int16(258 + i)}
		}
		must(t, f.SetView(mpi.View{Disp: 10 * c.Rank(), Datarep: "external32"}, nil))
		must(t, second(f.WriteAll(mpi.Slice(out))))
		must(t, f.Sync())
		in := make([]particle, len(out)+c.Rank())
		wantEqual(t, surely(mpi.Count[particle](surely(f.ReadAtAll(mpi.Slice(in), 0)))), len(out))
		if !slices.Equal(in[:len(out)], out) {
			t.Error("the particles have changed")
		}
	})
	wantEqual(t, got[:10], []byte{0x3f, 0xf8, 0, 0, 0, 0, 0, 0, 1, 2})
	wantEqual(t, len(got), 10*(n+2))
}

func TestADatarepOfOnesOwnScalesTheView(t *testing.T) {
	errTooLarge := errors.New("too large")
	short := mpi.Datarep{
		Size: func(*datatype.Type) int { return 1 },
		Encode: func(file, memory []byte, _ *datatype.Type) error {
			for i := range file {
				if file[i] = memory[8*i]; binary.NativeEndian.Uint64(memory[8*i:]) > 255 {
					return errTooLarge
				}
			}
			return nil
		},
		Decode: func(memory, file []byte, _ *datatype.Type) error {
			for i, b := range file {
				binary.NativeEndian.PutUint64(memory[8*i:], uint64(b))
			}
			return nil
		},
	}
	got := withFile(t, 2, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		view := mpi.View{Disp: c.Rank(), Etype: datatype.Int, Filetype: surely(datatype.Vector(3, 1, 2, datatype.Int)), Datarep: "short"}
		wantClass(t, f.SetView(view, nil), mpi.ErrUnsupportedDatarep)
		must(t, errors.Join(c.Session().RegisterDatarep("short", short), f.SetView(view, nil)))
		wantClass(t, c.Session().RegisterDatarep("short", short), mpi.ErrDupDatarep)
		wantEqual(t, surely(f.TypeExtent(view.Filetype)), 5)
		out, in := []int{'a' + c.Rank(), 'c' + c.Rank(), 'e' + c.Rank()}, make([]int, 3)
		must(t, errors.Join(waitFor(f.IwriteAll(mpi.Slice(out))), second(f.ReadAt(mpi.Slice(in), 0))))
		wantEqual(t, in, out)
		wantClass(t, second(f.WriteAtAll(mpi.Slice([]int{'a' + 1000*c.Rank()}), 0)), mpi.ErrConversion)
	})
	wantEqual(t, string(got), "abcdef")
}

func TestAViewMayOverlapOnlyForReading(t *testing.T) {
	pairs := func(at ...int) mpi.View {
		return mpi.View{Filetype: surely(datatype.IndexedBlock(2, at, datatype.Byte))}
	}
	withFile(t, 2, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		must(t, errors.Join(second(f.WriteOrdered(mpi.Slice([]byte([]string{"abc", "def"}[c.Rank()])))), f.Sync()))
		reading, overlapping := surely(mpi.FileOpen(c, f.Name(), mpi.ModeReadOnly, nil)), pairs(3*c.Rank(), 3*c.Rank()+1)
		wantWords(t, f.SetView(overlapping, nil), "overlap")
		wantWords(t, reading.SetView(pairs(4, 0), nil), "decrease")
		wantWords(t, reading.SetView(pairs(-2, 4), nil), "negative")
		in := make([]byte, 4)
		must(t, errors.Join(reading.SetView(overlapping, nil), second(reading.ReadAll(mpi.Slice(in))), reading.Close()))
		wantEqual(t, string(in), []string{"abbc", "deef"}[c.Rank()])
	})
}

func TestOpeningComesAfterAnotherRanksDeleting(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(name, nil, 0o600))
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		if c.Rank() == 1 {
			linger()
			must(t, c.Session().DeleteFile(name, nil))
		}
		f, err := mpi.FileOpen(c, name, creating|mpi.ModeExcl, nil)
		must(t, errors.Join(err, f.Close()))
	}, mpi.WithParam("mpi_check", "false"))
}

func TestErrorsOfOpeningAreThoseOfGoOnEveryRank(t *testing.T) {
	dir := t.TempDir()
	mpitest.Run(t, 3, func(t testing.TB, c *mpi.Comm) {
		open := func(name string, mode mpi.FileMode) error {
			return second(mpi.FileOpen(c, filepath.Join(dir, name), mode, nil))
		}
		wantClass(t, open("none", mpi.ModeReadOnly), fs.ErrNotExist)
		wantClass(t, open(pick(c.Rank() == 2, "a", "elsewhere"), creating), fs.ErrNotExist)
		wantClass(t, open("a", creating|mpi.ModeExcl), fs.ErrExist)
		wantClass(t, open("", mpi.ModeReadWrite), mpi.ErrBadFile)
		wantClass(t, open("a", mpi.ModeCreate), mpi.ErrAmode)
		wantClass(t, open("a", mpi.ModeReadOnly|mpi.ModeCreate), mpi.ErrAmode)
		wantClass(t, open("a", pick(c.Rank() == 1, mpi.ModeReadOnly, mpi.ModeReadWrite)), mpi.ErrNotSame)
		wantClass(t, c.Session().DeleteFile(filepath.Join(dir, "none"), nil), fs.ErrNotExist)
		stillWorks(t, c)
	})
}

func TestOneRanksMistakeFailsACollectiveOnAll(t *testing.T) {
	withFile(t, 3, func(t testing.TB, c *mpi.Comm, f *mpi.File) {
		odd, ints := c.Rank() == 1, mpi.Slice([]int{1, 2})
		wantClass(t, f.SetView(mpi.View{Disp: pick(odd, 0, -1)}, nil), mpi.ErrArg)
		wantClass(t, f.SetView(mpi.View{Etype: pick(odd, datatype.Int, datatype.Int16)}, nil), mpi.ErrNotSame)
		wantClass(t, f.SetView(mpi.View{Etype: datatype.Int, Filetype: pick(odd, datatype.Int, datatype.Int16)}, nil), mpi.ErrType)
		wantClass(t, f.SetSize(c.Rank()), mpi.ErrNotSame)
		must(t, f.SetView(dealt(datatype.Int, c.Rank(), 3), nil))
		wantClass(t, second(f.WriteAtAll(ints, pick(odd, 0, -1))), mpi.ErrArg)
		wantClass(t, second(f.WriteAtAll(ints, pick(odd, 0, 1<<61))), mpi.ErrArg)
		wantClass(t, waitFor(f.IwriteAll(pick(odd, ints, mpi.Slice([]byte{1})))), mpi.ErrType)
		must(t, second(f.WriteAtAll(ints, 0)))

		reading := surely(mpi.FileOpen(c, f.Name(), mpi.ModeReadOnly, nil))
		wantClass(t, second(reading.Write(ints)), mpi.ErrReadOnly)
		must(t, errors.Join(reading.Close(), reading.Close()))
		wantClass(t, second(reading.Read(ints)), mpi.ErrFile)
	})
}

func TestAFullDiskFailsEveryRank(t *testing.T) {
	const full = "/dev/full"
	if _, err := os.Stat(full); err != nil {
		t.Skip(err)
	}
	mpitest.Run(t, 4, func(t testing.TB, c *mpi.Comm) {
		f, data := surely(mpi.FileOpen(c, full, mpi.ModeWriteOnly, mpi.Info{"cb_nodes": "1"})), mpi.Slice(make([]int, 1000))
		wantClass(t, second(f.WriteAll(pick(c.Rank() == 2, mpi.Buffer{}, data))), mpi.ErrNoSpace)
		must(t, f.SetView(dealt(datatype.Int, c.Rank(), 4), nil))
		wantClass(t, second(f.WriteAll(data)), mpi.ErrNoSpace) // though only one writes
		wantClass(t, waitFor(f.IwriteAll(data)), mpi.ErrNoSpace)
		wantClass(t, waitFor(f.Iwrite(data)), mpi.ErrNoSpace)
		must(t, f.Close())
	}, mpi.WithParam("topo_virtual_nodes", "2"))
}

func TestAFileAsBytes(t *testing.T) {
	withFile(t, 1, func(t testing.TB, _ *mpi.Comm, f *mpi.File) {
		must(t, f.SetView(dealt(datatype.Int, 1, 2), nil))
		must(t, second(fmt.Fprint(io.NewOffsetWriter(f.Bytes(), 2), "hello")))
		wantEqual(t, string(surely(io.ReadAll(io.NewSectionReader(f.Bytes(), 3, 100)))), "ello")
	})
}

func TestFinalizeFinishesWhatWasLeftOpen(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	mpitest.Run(t, 2, func(t testing.TB, c *mpi.Comm) {
		f := surely(mpi.FileOpen(c, name, creating, nil))
		must(t, f.SetView(dealt(datatype.Byte, c.Rank(), 2), nil))
		f.IwriteAll(mpi.Slice(bytes.Repeat([]byte{'a' + byte(c.Rank())}, 3)))
	})
	wantEqual(t, string(surely(os.ReadFile(name))), "ababab")
}

func TestGoroutineRanksShareAFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "file")
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		must(t, world.Threads(2, func(c *mpi.Comm) error {
			f, err := mpi.FileOpen(c, name, creating, nil)
			if err != nil {
				return err
			}
			err = f.SetView(dealt(datatype.Byte, c.Rank(), 4), nil)
			return errors.Join(err, second(f.WriteAll(mpi.Slice(bytes.Repeat([]byte{'a' + byte(c.Rank())}, 3)))), f.Close())
		}))
	})
	wantEqual(t, string(surely(os.ReadFile(name))), "abcdabcdabcd")
}
