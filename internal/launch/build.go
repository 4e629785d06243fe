package launch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
)

// isGoPackage reports whether a name that is no executable is for the go command: a folder, a Go
// file, or an import path, which has a dot in its first element.
func isGoPackage(name string) bool {
	if info, err := os.Stat(name); err == nil {
		return info.IsDir() || strings.HasSuffix(name, ".go")
	}
	first, _, nested := strings.Cut(name, "/")
	return nested && strings.Contains(first, ".") && first[0] != '.'
}

// A builder builds Go packages into a temporary folder.
type builder struct {
	mu    sync.Mutex // held while it builds
	dir   atomic.Pointer[string]
	built map[string]string // package to executable
}

// folder returns "" until something has been built.
func (b *builder) folder() string { return *cmp.Or(b.dir.Load(), new(string)) }

// build makes a program static if it goes to other hosts, whose C library may differ.
func (b *builder) build(ctx context.Context, pkg string, static bool) (path string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if path, ok := b.built[pkg]; ok {
		return path, nil
	}
	if b.folder() == "" {
		dir, err := os.MkdirTemp("", "mpirun-go-")
		if err != nil {
			return "", fmt.Errorf("nowhere to build %s: %w", pkg, err)
		}
		if dir, err = filepath.Abs(dir); err != nil {
			return "", err
		}
		b.dir.Store(&dir)
		b.built = map[string]string{}
	}
	out, err := os.MkdirTemp(b.folder(), "")
	if err != nil {
		return "", fmt.Errorf("nowhere to build %s: %w", pkg, err)
	}
	if err := buildCommand(ctx, pkg, out, static).Run(); err != nil {
		return "", fmt.Errorf("%s is no executable, and building it as a Go package failed: %w", pkg, err)
	}
	programs, _ := os.ReadDir(out)
	if len(programs) != 1 {
		return "", fmt.Errorf("%s holds %d main packages: name exactly one", pkg, len(programs))
	}
	b.built[pkg] = filepath.Join(out, programs[0].Name())
	return b.built[pkg], nil
}

func buildCommand(ctx context.Context, pkg, out string, static bool) *exec.Cmd {
	// Stamping the revision costs time, and fails in a clone that another user owns.
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", out+"/")
	switch info, err := os.Stat(pkg); {
	case err == nil && info.IsDir(): // Build from inside, so that the folder may be in any module.
		cmd.Dir, cmd.Args = pkg, append(cmd.Args, ".")
	case err == nil:
		cmd.Dir, cmd.Args = filepath.Dir(pkg), append(cmd.Args, filepath.Base(pkg))
	case strings.Contains(pkg, "@"):
		cmd.Args = []string{"go", "install", pkg}
	default:
		cmd.Args = append(cmd.Args, pkg)
	}
	cmd.Env = append(cmd.Environ(), "GOBIN="+out)
	if static {
		// Unlike CGO_ENABLED=0, this still builds a program that needs cgo. The user's own -tags, being later, wins.
		flags, _ := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output() // If go fails, the build says why.
		cmd.Env = append(cmd.Env, "GOFLAGS=-tags=netgo,osusergo "+strings.TrimSpace(string(flags)))
	}
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = closeGrace
	return cmd
}

func (b *builder) made(path string) bool {
	return b.folder() != "" && strings.HasPrefix(path, b.folder()+"/")
}

func (b *builder) remove() {
	if dir := b.folder(); dir != "" {
		_ = os.RemoveAll(dir)
	}
}
