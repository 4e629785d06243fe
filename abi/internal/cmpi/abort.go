package cmpi

import (
	"fmt"
	"os"

	"github.com/ompi-go/ompi-go/mpi"
)

// abortFacts is a message that ends the job, ready made so that C need know no launcher's protocol.
type abortFacts struct {
	length  uint8
	message [63]byte
}

func (f *Facts) addLauncher(foreign mpi.Foreign) {
	var socket int
	for code := range f.aborts {
		var message []byte
		socket, message = foreign.RawAbort(code)
		f.aborts[code].length = uint8(copy(f.aborts[code].message[:len(message)], message))
	}
	f.launcher.Store(int32(socket))
}

func (l *Library) abort(code int) { l.end(code, fmt.Errorf("MPI_Abort(%d) was called", code)) }

// end ends the job.
func (l *Library) end(code int, reason error) {
	l.host.Flush()
	if l.running() == nil {
		l.foreign.Abort(code, reason)
	}
	fmt.Fprintln(os.Stderr, "ompi-go:", reason)
	os.Exit(code)
}
