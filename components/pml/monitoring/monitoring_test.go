package monitoring_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

func bytes(n int) mpi.Buffer { return mpi.Slice(make([]byte, n)) }

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func enabled(name string) []mpi.Option {
	return []mpi.Option{mpi.WithParam("pml_monitoring_enable", "2"), mpi.WithParam("pml_monitoring_filename", name)}
}

func TestMatrixWhateverTheListSays(t *testing.T) {
	for _, list := range []string{"", "ob1", "^monitoring", "monitoring", "monitoring,ob1"} {
		name := filepath.Join(t.TempDir(), "new", "traffic")
		mpitest.Run(t, 3, func(t testing.TB, world *mpi.Comm) {
			// Ranks are renumbered, and the matrix must still be in those of the world.
			c, err := world.CreateGroup(reversed(t, world), 0)
			if err != nil {
				t.Fatal(err)
			}
			to, from := (c.Rank()+1)%3, (c.Rank()+2)%3
			err = mpi.WaitAll(
				c.Isend(bytes(100*world.Rank()), to, 0), c.Issend(bytes(1), to, 0), c.Isend(bytes(1_000_000), to, 0),
				c.Irecv(bytes(200), from, 0), c.Irecv(bytes(1), from, 0), c.Irecv(bytes(1_000_000), from, 0))
			if err != nil {
				t.Fatal(err)
			}
		}, append(enabled(name), mpi.WithParam("pml", list))...)

		// CreateGroup's leader, rank 2, has sent the others a context of 8 bytes.
		if got, want := read(t, name+".csv"), "from/to,0,1,2\n0,0,0,1000001\n1,1000101,0,0\n2,8,1000209,0\n"; got != want {
			t.Errorf("with pml = %s the matrix is\n%swant\n%s", list, got, want)
		}
		if svg := read(t, name+".svg"); !strings.Contains(svg, "rank 1 to rank 0: 1000101 bytes, messages: 3") {
			t.Errorf("the heat map is\n%s", svg)
		}
	}
}

func reversed(t testing.TB, world *mpi.Comm) mpi.Group {
	group, err := world.Group().Incl(2, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	return group
}

func TestNoFilesUnasked(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	idle := func(testing.TB, *mpi.Comm) {}
	mpitest.Run(t, 2, idle)
	mpitest.Run(t, 2, idle, append(enabled("traffic"), mpi.WithParam("pml_monitoring_enable_output", "0"))...)
	if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
		t.Errorf("found %v, %v", files, err)
	}
}

func as(world *inproc.World, rank int) mpi.Option {
	return func(o *core.Options) { o.World, o.Rank = world, rank }
}

func TestLostRankLeavesAnEmptyRow(t *testing.T) {
	name, world, heard := filepath.Join(t.TempDir(), "traffic"), inproc.NewWorld([]int{0, 0}), make(chan struct{})
	go func() {
		if s, err := mpi.Init(append(enabled(name), as(world, 1))...); err == nil {
			defer func() { _ = recover() }()
			defer s.Finalize() //nolint:errcheck // it leaves in a panic
			<-heard
			panic("dying")
		}
	}()
	s, err := mpi.Init(append(enabled(name), as(world, 0))...)
	if err != nil {
		t.Fatal(err)
	}
	if err := s.World().Send(bytes(5), 1, 0); err != nil {
		t.Error(err)
	}
	close(heard)
	if err := s.Finalize(); !errors.Is(err, mpi.ErrProcFailed) {
		t.Errorf("Finalize gave %v", err)
	}
	if got, want := read(t, name+".csv"), "from/to,0,1\n0,0,5\n1,,\n"; got != want {
		t.Errorf("the matrix is\n%swant\n%s", got, want)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "taken.csv"), 0o700); err != nil {
		t.Fatal(err)
	}
	for want, opts := range map[string][]mpi.Option{
		"it must end in a name":              enabled(dir + "/"),
		"a folder that can be made":          enabled("monitoring.go/traffic"),
		"writing to pml_monitoring_filename": enabled(filepath.Join(dir, "taken")),
		"raise pml_monitoring_priority":      append(enabled(filepath.Join(dir, "low")), mpi.WithParam("pml_monitoring_priority", "1")),
	} {
		s, err := mpi.Init(append(opts, as(inproc.NewWorld([]int{0}), 0))...)
		if err == nil {
			err = s.Finalize()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
