package core

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ompi-go/ompi-go/internal/launch"
	"github.com/ompi-go/ompi-go/internal/rte"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/internal/rte/inproc"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/params/mca"
)

// To spawn is to open a port, and have the launcher start a job that connects to it in Init.

// spawns are the requests that mpirun-go, or the process's own launcher, may yet say have failed.
type spawns struct {
	mu      sync.Mutex
	last    int
	pending map[int]func(error)
	hosted  atomic.Pointer[launch.Hosted] // nil unless a process with no launcher has spawned
}

func (s *spawns) add(failed func(error)) (id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last++; s.pending == nil {
		s.pending = map[int]func(error){}
	}
	s.pending[s.last] = failed
	return s.last
}

func (s *spawns) take(id int) func(error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.pending, id)
	return s.pending[id]
}

func (s *spawns) failed(m control.SpawnFailed) {
	if f := s.take(m.ID); f != nil {
		f(errors.New(m.Reason))
	}
}

// Spawn starts a job, and returns the call of its rank 0. Until the caller has told
// settle whether the job has joined, its failure goes to failed. Call it without the lock.
func (j *Instance) Spawn(ctx context.Context, asked []Program, failed func(error)) (_ net.Conn, settle func(joined bool), err error) {
	programs, err := j.resolve(asked)
	if err != nil {
		return nil, nil, err
	}
	oneHost := os.Getenv(control.OneHostVariable) == "1" && j.process.control != nil
	if _, none := j.process.launcher.(*inproc.Launcher); none {
		oneHost = j.hostLauncher().OneHost
	}
	oneHost = oneHost && !slices.ContainsFunc(programs, func(p program) bool { return p.mayLeaveHost() })
	port, err := j.Ports.Open(nil, !oneHost)
	if err != nil {
		return nil, nil, err
	}
	defer j.Ports.Close(port) //nolint:errcheck // Finalize may have closed it
	send := j.ownLauncher()
	if send == nil {
		conn, err := j.spawnThroughLauncher(ctx, programs, port)
		return conn, func(bool) {}, err
	}

	request := control.Spawn{ID: j.spawns.add(failed), Port: port}
	for _, p := range programs {
		request.Programs = append(request.Programs, p.forControl())
	}
	settle = func(joined bool) {
		if j.spawns.take(request.ID); !joined {
			_ = send(control.Unspawn{ID: request.ID}) // the listener sees to a launcher that is gone
		}
	}
	var conn net.Conn
	if err = send(request); err == nil {
		conn, err = j.Ports.Accept(ctx, port)
	}
	if err != nil {
		settle(false)
	}
	return conn, settle, err
}

// resolve also hands down what the program has set, if the new job must agree with it.
func (j *Instance) resolve(asked []Program) (programs []program, _ error) {
	if len(asked) == 0 {
		return nil, mpierr.New(mpierr.Arg, "there is no program")
	}
	var inherited []string
	shared := append(j.SharedChoices(), mca.Setting{Name: "pml"}, mca.Setting{Name: "coll"}, mca.Setting{Name: "osc"})
	for _, setting := range j.options.Params {
		if slices.ContainsFunc(shared, func(choice mca.Setting) bool { return choice.Name == setting.Name }) {
			inherited = append(inherited, "OMPI_MCA_"+setting.Name+"="+setting.Value)
		}
	}
	for i := range asked {
		p, err := asked[i].resolve(i)
		if err != nil {
			return nil, err
		}
		p.env = slices.Concat(inherited, p.env)
		programs = append(programs, p)
	}
	return programs, nil
}

// spawnThroughLauncher has a time limit, since such a launcher does not tell of a job that has failed.
func (j *Instance) spawnThroughLauncher(ctx context.Context, programs []program, port string) (net.Conn, error) {
	launcher, ok := j.process.launcher.(rte.Dynamic)
	if !ok {
		return nil, errCannotSpawn
	}
	request := make([]rte.Program, len(programs))
	for i := range programs {
		var err error
		if request[i], err = programs[i].forLauncher(); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, j.spawnTimeout, fmt.Errorf(
		"the new ranks have not called Init within mpi_spawn_timeout (%v); the launcher may have no room for them", j.spawnTimeout))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	var asking sync.WaitGroup
	defer asking.Wait()
	defer stop(nil)
	asking.Go(func() { // a launcher may answer only to say that the job has ended
		if err := launcher.Spawn(ctx, request, port); errors.Is(err, errors.ErrUnsupported) {
			stop(errCannotSpawn)
		} else if err != nil {
			stop(err)
		}
	})
	return j.Ports.Accept(ctx, port)
}

var errCannotSpawn = mpierr.New(mpierr.Spawn, "this launcher starts no further jobs; mpirun-go does")

// ownLauncher returns the way to mpirun-go, or to the launcher inside the process. It is nil if there is neither.
func (j *Instance) ownLauncher() func(control.Message) error {
	if j.process.control != nil {
		return j.process.control.Send
	}
	if hosted := j.spawns.hosted.Load(); hosted != nil {
		return hosted.Send
	}
	return nil
}

// hostLauncher starts a launcher inside a process that has none, unless it has done so.
func (j *Instance) hostLauncher() *launch.Hosted {
	s := &j.spawns
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hosted.Load() == nil {
		s.hosted.Store(launch.Host(j.Launch, j.handleHosted, j.hostedFailed))
	}
	return s.hosted.Load()
}

// hostedFailed ends the process with the code that mpirun-go would have.
func (j *Instance) hostedFailed(err error) {
	if j.process.world != nil {
		j.fatal(err)
		return
	}
	j.abortProcess(launch.ExitCode(err), err)
}

func (j *Instance) handleHosted(message control.Message) {
	switch m := message.(type) {
	case control.SpawnFailed:
		j.spawns.failed(m)
	case control.Inspect:
		_ = j.ownLauncher()(j.inspected(m)) // it fails only if it is too long
	}
}

// awaitHosted returns when the jobs that the process has launched itself have ended.
func (j *Instance) awaitHosted(orderly bool) error {
	hosted := j.spawns.hosted.Load()
	if hosted == nil {
		return nil
	}
	if err := hosted.Wait(orderly); err != nil {
		return mpierr.New(mpierr.ProcFailed, "%w", err)
	}
	return nil
}

// findParent asks the launcher whether this job has been spawned.
func (p *Process) findParent() (err error) {
	if launcher, ok := p.launcher.(rte.Dynamic); ok {
		p.parent, err = launcher.ParentPort()
	}
	return err
}

// JoinParent calls join with the port of those who have spawned the job, if there are such
// and this is the process's first session. All ranks call it, without the lock.
func (j *Instance) JoinParent(join func(port string) error) (err error) {
	p := j.process
	p.joinParent.Do(func() {
		if p.parent == "" {
			return
		}
		// Until this barrier, mpirun-go lets a failure end only the new job.
		if err = join(p.parent); err == nil && p.control != nil {
			err = j.Fence()
		}
	})
	return err
}
