package cmpi

import "github.com/ompi-go/ompi-go/mpi"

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
