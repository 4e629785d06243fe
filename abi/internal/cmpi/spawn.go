package cmpi

import (
	"cmp"
	"context"

	"github.com/ompi-go/ompi-go/mpi"
)

// programs is what the root of a spawn asks for. After a fault it is empty, so that the call fails on all ranks.
type programs struct {
	list  []mpi.Program
	fault error
}

// rootOnly reads arguments that count only on the root. It keeps their fault from
// the call, since the other ranks will be waiting.
func (c *call) rootOnly(read func()) (fault error) {
	if !c.notRoot && c.err == nil {
		read()
		fault, c.err = c.err, nil
	}
	return fault
}

func (c *call) program(command, argv, ranks, info Word) (p programs) {
	if p.fault = c.rootOnly(func() { p.list = []mpi.Program{c.oneProgram(command, argv, int(ranks), handle(info))} }); p.fault != nil {
		p.list = nil
	}
	return p
}

func (c *call) programs(count, commands, argvs, ranks, infos Word) (p programs) {
	n := int(count)
	if p.fault = c.rootOnly(func() {
		if !c.readable(commands, n) || !c.readable(ranks, n) || !c.readable(infos, n) {
			return
		}
		arguments := make([]Word, n)
		copy(arguments, array[Word](argvs, n)) // none for MPI_ARGVS_NULL
		for i, info := range c.handles(infos, n) {
			p.list = append(p.list, c.oneProgram(array[Word](commands, n)[i], arguments[i], int(array[int32](ranks, n)[i]), info))
		}
	}); p.fault != nil {
		p.list = nil
	}
	return p
}

func (c *call) oneProgram(command, argv Word, ranks int, info handle) mpi.Program {
	p := mpi.Program{Command: c.string(command), Ranks: ranks, Info: c.info(Word(info))}
	for argument := range nullTerminated(argv) {
		p.Args = append(p.Args, stringAt(argument))
	}
	return p
}

// spawn gives a code for each rank that has started, and on the root for each further one that it has asked for.
func (c *call) spawn(comm *commObject, root int, p programs, codes Word) (*mpi.Comm, error) {
	made, err := comm.SpawnMultiple(context.Background(), root, p.list)
	wanted := 0
	for _, program := range p.list {
		wanted += max(program.Ranks, 0)
	}
	each := array[int32](codes, max(wanted, made.RemoteSize()))
	for i := range each {
		if each[i] = MPI_SUCCESS; i >= made.RemoteSize() {
			each[i] = int32(c.theirClass(MPI_ERR_SPAWN))
		}
	}
	return made, cmp.Or(p.fault, err)
}

// adoptParent takes a nil parent.
func (l *Library) adoptParent(parent *mpi.Comm) error {
	if l.parent = nil; parent == nil {
		return nil
	}
	l.parent = l.addComm(parent, &l.world.object)
	return parent.SetName("MPI_COMM_PARENT")
}

func (l *Library) parentHandle() (handle, error) {
	if l.parent == nil || l.parent.freed.Load() {
		return MPI_COMM_NULL, l.running()
	}
	return l.parent.handle, l.running()
}

func (l *Library) disconnect(comm *commObject) error {
	if err := l.comms.checkFreeable(comm.handle); err != nil {
		return err
	}
	if err := comm.DeleteAttributes(); err != nil {
		return err
	}
	return cmp.Or(comm.Disconnect(context.Background()), l.freeComm(comm))
}
