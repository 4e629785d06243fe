package job

import (
	"cmp"

	"github.com/ompi-go/ompi-go/framework/pml"
	"github.com/ompi-go/ompi-go/framework/progress"
)

// Context is the job's own, below that of any communicator.
const Context = 0

// barrier is the last thing that ranks do together. It depends on no coll
// component, and unlike the launcher's barrier it keeps making progress and
// ends when a rank dies.
func (j *Job) barrier() (err error) {
	for distance := 1; distance < j.Size; distance *= 2 {
		to, from := (j.Rank+distance)%j.Size, (j.Rank-distance+j.Size)%j.Size
		send, recv := j.newStep(to, j.Rank, to), j.newStep(from, from, j.Rank)
		j.PML.Recv(&recv.Request)
		j.PML.Send(&send.Request)
		j.Progress.Wait(&send.done)
		j.Progress.Wait(&recv.done)
		err = cmp.Or(err, send.Err, recv.Err)
	}
	return err
}

type step struct {
	pml.Request
	done progress.Event
}

func (j *Job) newStep(peer, source, dest int) *step {
	s := new(step)
	s.Envelope = pml.Envelope{Context: Context, Source: int32(source), Dest: int32(dest)}
	s.Peer, s.Owner = peer, s
	return s
}

func (s *step) Complete(*pml.Request) { s.done.Fire() }
