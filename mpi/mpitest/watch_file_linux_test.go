package mpitest

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ompi-go/ompi-go/mpi"
)

// A lock of the test's keeps the write in the kernel, until the report of the stall has come.
func TestAStuckWriteHoldsUpNoMessageAndIsReported(t *testing.T) {
	t.Parallel()
	holder, err := os.Create(filepath.Join(t.TempDir(), "file"))
	if err == nil {
		err = unix.FcntlFlock(holder.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
	}
	if err != nil {
		t.Fatal(err)
	}
	var log string
	o := &observer{recorder: recorder{TB: t}, logged: func(text string) {
		log += text
		holder.Close()
	}}
	Run(o, 3, func(t testing.TB, world *mpi.Comm) {
		f, err := mpi.FileOpen(world, holder.Name(), mpi.ModeWriteOnly, mpi.Info{"romio_ds_write": "enable"})
		if err != nil {
			t.Fatal(err)
		}
		var write mpi.Request
		if world.Rank() == 1 {
			write = f.Iwrite(mpi.Slice([]byte("late")))
		}
		err = errors.Join(world.Bcast(mpi.Slice(make([]byte, 1<<20)), 1), mpi.WaitAll(write), f.Close())
		if err != nil {
			t.Error(err)
		}
	}, mpi.WithParam("mpi_stall_report", "300ms"))
	_, log, _ = strings.Cut(strings.ReplaceAll(log, holder.Name(), "NAME"), "\n")
	wantText(t, regexp.MustCompile(`mpitest/watch_file_linux_test.go:\d+`).ReplaceAllString(log, "HERE")+strings.Join(o.errors, "\n"),
		`  ranks 0,2: in File.Close on file "NAME", at HERE; not yet called by rank 1`,
		`  rank 1: in WaitAll for File.Iwrite, at HERE`,
		`  rank 1: in File.Iwrite on file "NAME", waiting for the file system`)
}
