package plugin_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/ompi-go/ompi-go/framework"
	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/params"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want an error with %q", err, text)
		}
	}
}

// folder returns a folder that only this user can write to, with the test's plugin under each name.
func folder(t testing.TB, names ...string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.Chmod(dir, 0o700))
	for _, name := range names {
		program, err := os.ReadFile(e2e.Build(t, "./internal/plugin/testdata/anyplugin", "-ldflags=-s"))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, name), program, 0o700))
	}
	return dir
}

// unixFolder returns a folder with mca_btl_unix.
func unixFolder(t testing.TB) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the unix BTL needs Linux")
	}
	return folder(t, "mca_btl_unix")
}

// script adds a shell script to a folder, and returns its path.
func script(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700))
	return path
}

// settings reads names and values in turn.
func settings(dir string, words ...string) []params.Setting {
	all := []params.Setting{{Name: "mca_base_component_path", Value: dir}}
	for i := 0; i < len(words); i += 2 {
		all = append(all, params.Setting{Name: words[i], Value: words[i+1]})
	}
	return all
}

// run runs a rank for each list of settings, and returns each one's first error and what all logged.
func run(body func(world *mpi.Comm) error, ranks ...[]params.Setting) ([]error, string) {
	return runWith(nil, body, ranks...)
}

// runWith is run with components compiled into rank 0.
func runWith(extra []framework.Factory, body func(world *mpi.Comm) error, ranks ...[]params.Setting) ([]error, string) {
	var (
		world = inproc.NewWorld(make([]int, len(ranks)))
		errs  = make([]error, len(ranks))
		logs  e2e.Output
		all   sync.WaitGroup
	)
	for rank := range ranks {
		all.Go(func() {
			session, err := mpi.Init(func(o *core.Options) {
				o.World, o.Rank, o.Logs, o.Params = world, rank, &logs, ranks[rank]
				if rank == 0 {
					o.Components = extra
				}
			})
			if errs[rank] = err; err != nil {
				return
			}
			if body != nil {
				errs[rank] = body(session.World())
			}
			if err := session.Finalize(); errs[rank] == nil {
				errs[rank] = err
			}
		})
	}
	all.Wait()
	return errs, logs.String()
}

// start runs a job of one rank that does nothing.
func start(settings []params.Setting) (logs string, err error) {
	errs, logs := run(nil, settings)
	return logs, errs[0]
}
