package mpi_test

import (
	"context"
	"testing"

	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// In a ping-pong, nearly every probe comes before its message.
func TestMprobeClaimsAMessageThatItWaitsFor(t *testing.T) {
	mpitest.Run(t, 2, func(t testing.TB, world *mpi.Comm) {
		peer := 1 - world.Rank()
		for turn := range 200 {
			if turn%2 == world.Rank() {
				must(t, world.Send(mpi.Slice([]int64{int64(turn)}), peer, turn))
				continue
			}
			message, _, err := world.Mprobe(context.Background(), peer, mpi.AnyTag)
			must(t, err)
			got := []int64{-1}
			wantStatus(t, peer, turn, 8)(message.Recv(mpi.Slice(got)))
			if got[0] != int64(turn) {
				t.Fatalf("received %d, want %d", got[0], turn)
			}
		}
	})
}
