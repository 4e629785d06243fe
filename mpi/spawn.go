package mpi

import (
	"context"
	"net"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/mpierr"
)

// Program is what to spawn.
type Program struct {
	Command string   // a path, or a name on the PATH
	Args    []string // without the command
	Ranks   int
	Env     []string // NAME=VALUE, on top of what the launcher gives every rank

	// Info may have these hints:
	//
	//	wdir      the working folder, if not the root's
	//	path      folders to look for the command in first, as in PATH
	//	host      where to run, as for mpirun-go --host; by default on the job's hosts
	//	hostfile  likewise, as for --hostfile
	//	appnum    what AppNum gives, if not the program's index
	//	soft      the numbers of ranks that will do, such as 1,4:8,10:20:2; the greatest up to Ranks is taken
	//	env       more of Env, one to a line
	Info Info
}

// Spawn starts a new job, and returns an intercommunicator whose remote group is that job's World,
// once its ranks have called Init. They get theirs from [Session.Parent]. All ranks of c call it;
// ctx and p count only on the root.
//
// If the job cannot be started or ends too early, or ctx ends first, all get ErrSpawn, and c stays usable.
func (c *Comm) Spawn(ctx context.Context, root int, p Program) (*Comm, error) {
	made, err := c.spawn(ctx, root, []Program{p})
	return made, c.report("Spawn", err)
}

// SpawnMultiple is Spawn for several programs, whose ranks make one World in the given order.
func (c *Comm) SpawnMultiple(ctx context.Context, root int, programs []Program) (*Comm, error) {
	made, err := c.spawn(ctx, root, programs)
	return made, c.report("SpawnMultiple", err)
}

func (c *Comm) spawn(ctx context.Context, root int, programs []Program) (*Comm, error) {
	if r := c.recorder(); r != nil {
		defer r.Leave(r.Enter(0))
	}
	var (
		failed context.CancelCauseFunc
		settle func(joined bool)
	)
	if ctx != nil {
		ctx, failed = context.WithCancelCause(ctx)
		defer failed(nil)
	}
	made, err := c.meetOver(ctx, root, ErrSpawn, func(ctx context.Context) (conn net.Conn, err error) {
		asked := make([]core.Program, len(programs))
		for i, p := range programs {
			asked[i] = core.Program{Command: p.Command, Args: p.Args, Env: p.Env, Ranks: p.Ranks, Hints: p.Info}
		}
		conn, settle, err = c.session.instance.Spawn(ctx, asked, failed)
		return conn, err
	})
	if settle != nil {
		settle(err == nil)
	}
	return made, err
}

// Parent returns the intercommunicator whose remote group has spawned this job. It is nil if
// none has, once it has been freed or disconnected, and in any but the process's first session.
func (s *Session) Parent() *Comm {
	if s == nil {
		return nil
	}
	s.engine.Lock()
	defer s.engine.Unlock()
	if s.parent == nil || s.parent.err() == errFreed { //nolint:errorlint // only retire stores it
		return nil
	}
	return s.parent
}

// joinParent leaves World unused, so that it can still take hints.
func (s *Session) joinParent(port string) error {
	job, err := s.commFromGroup(s.world.Group(), "parent")
	defer job.Free() //nolint:errcheck // it has no attributes
	if err == nil {
		s.parent, err = job.connect(context.Background(), port, 0)
	}
	if err != nil {
		return mpierr.New(mpierr.ClassOf(err), "joining the job that has spawned this one: %w", err)
	}
	return s.parent.SetName("parent")
}
