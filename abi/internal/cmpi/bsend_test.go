package cmpi

import "testing"

const (
	longMessage   = 100_000 // too long to go before its receive
	bsendOverhead = 96      // MPICH's
)

func TestBsendKeepsWithinTheAttachedBuffer(t *testing.T) {
	p := newProgram(t)
	_, data := memory(p, make([]byte, longMessage)...)
	detached, out := memory[Word](p, 0, 0)
	receive := func() { p.ok("MPI_Recv", data, longMessage, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) }

	p.ok("MPI_Buffer_attach", data, longMessage+bsendOverhead)
	p.ok("MPI_Bsend", data, longMessage, MPI_BYTE, 0, 0, MPI_COMM_WORLD)
	p.fails(MPI_ERR_BUFFER, "MPI_Bsend", data, longMessage, MPI_BYTE, 0, 0, MPI_COMM_WORLD)
	receive()
	p.ok("MPI_Bsend", data, longMessage, MPI_BYTE, 0, 0, MPI_COMM_WORLD)
	receive()
	if p.ok("MPI_Buffer_detach", out, out+8); detached[0] != data || detached[1] != longMessage+bsendOverhead {
		t.Errorf("%d bytes at %#x were detached", detached[1], detached[0])
	}

	p.ok("MPI_Buffer_attach", MPI_BUFFER_AUTOMATIC, 0)
	for range 3 {
		p.ok("MPI_Bsend", data, longMessage, MPI_BYTE, 0, 0, MPI_COMM_WORLD)
	}
	for range 3 {
		receive()
	}
}

func TestAFlushAwaitsOnlyItsOwnBuffer(t *testing.T) {
	p := newProgram(t)
	_, data := memory(p, make([]byte, longMessage)...)
	_, requests := memory[handle](p, 0, 0)
	done, flags := memory[int32](p, 0, 0)

	p.ok("MPI_Comm_attach_buffer", MPI_COMM_SELF, data, longMessage+bsendOverhead)
	for own, comm := range []Word{MPI_COMM_WORLD, MPI_COMM_SELF} {
		p.ok("MPI_Bsend", data, longMessage, MPI_BYTE, 0, 0, comm)
		p.ok("MPI_Buffer_iflush", requests)
		p.ok("MPI_Comm_iflush_buffer", MPI_COMM_SELF, requests+4)
		p.ok("MPI_Test", requests, flags, MPI_STATUS_IGNORE)
		if p.ok("MPI_Test", requests+4, flags+4, MPI_STATUS_IGNORE); done[own] != 0 || done[1-own] != 1 {
			t.Errorf("with a copy in buffer %d, the flushes that are done are %v", own, done)
		}
		p.ok("MPI_Recv", data, longMessage, MPI_BYTE, 0, 0, comm, MPI_STATUS_IGNORE)
		p.ok("MPI_Waitall", 2, requests, MPI_STATUS_IGNORE)
	}
}
