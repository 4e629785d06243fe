package collective

import (
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/framework/coll"
)

// blockSpace is a space that is known only by its blocks. The schedules of the v and w forms
// seldom reach across blocks, and then they need no datatype that joins them.
type blockSpace struct {
	blocks []datatype.Data
	ends   []int // of each block in the space
}

func (s *blockSpace) set(blocks []datatype.Data) {
	s.blocks, s.ends = blocks, s.ends[:0]
	end := 0
	for _, block := range blocks {
		end += block.Len()
		s.ends = append(s.ends, end)
	}
}

// slice returns the bytes of r, or fewer if they do not lie in one block.
func (s *blockSpace) slice(r *coll.Range) datatype.Data {
	i, _ := slices.BinarySearch(s.ends, r.Offset+1)
	if i == len(s.blocks) {
		return datatype.Data{}
	}
	from := r.Offset - (s.ends[i] - s.blocks[i].Len())
	return s.blocks[i].Slice(from, from+r.Len)
}

// blockSpaces are a call's Send and Recv spaces. One that has no blocks is an ordinary one.
type blockSpaces [coll.TempSpace + 1]blockSpace

// serve takes a's blocks, and reports whether they will do for the schedule. If not, it keeps nothing.
func (s *blockSpaces) serve(a *Args, schedule *coll.Schedule) bool {
	if a.Send.Len() == 0 {
		s[coll.SendSpace].set(a.Blocks.Send)
	}
	if a.Recv.Len() == 0 {
		s[coll.RecvSpace].set(a.Blocks.Recv)
	}
	for i := range schedule.Steps {
		step := &schedule.Steps[i]
		if step.Kind == coll.StepLoop || step.Kind == coll.StepSub || s.cuts(&step.Src) || s.cuts(&step.Dst) || s.cuts(&step.Right) {
			s.forget()
			return false
		}
	}
	return true
}

func (s *blockSpaces) cuts(r *coll.Range) bool {
	return len(s[r.Space].blocks) > 0 && s[r.Space].slice(r).Len() < r.Len
}

func (s *blockSpaces) forget() { s[coll.SendSpace].blocks, s[coll.RecvSpace].blocks = nil, nil }

// begin returns a run of p's schedule for the call a.
func (c *Comm) begin(p *plan, a *Args, series *tags) *run {
	*p.calls++
	r := c.rt.newRun(c, a.Kernel, series)
	unjoined := a.Joiner != nil && r.blocks.serve(a, &p.Schedule)
	if !unjoined {
		a.Join()
	}
	if a.Fault != nil {
		r.fail(a.Fault)
	}
	if r.push(p, a.Send, a.Recv); unjoined {
		r.activations[0].blocks = r.blocks
	}
	return r
}
