package shm

import (
	"github.com/ompi-go/ompi-go/components/btl/shm/internal/ring"
	"github.com/ompi-go/ompi-go/framework/sizeclass"
)

const (
	// Up to fewRanks, a pool outgrows a core's own cache: a line that the reader still holds takes twice
	// as long to write again. With more, a rank's pool and rings keep to the budget, down to leastPool.
	fewRanks  = 16
	roomyPool = 2 << 20
	budget    = 1280 << 10
	leastPool = 256 << 10
	page      = 4 << 10

	// The cells of the rings to one rank, as far as each ring keeps within its bounds.
	allCells, minCells, maxCells = 4096, 32, 256

	defaultBlock     = 16 << 10
	minBlocks        = 4
	minPool, maxPool = 16 << 10, 1 << 30
	maxBlock         = maxPool / minBlocks
)

// geometryFor shapes the memory of a node. The size of a pool may be 0, and is then chosen here.
// A payload of mustFit bytes fits a block.
func geometryFor(ranks, pool, mustFit int) ring.Geometry {
	g := ring.Geometry{Senders: ranks, Cells: min(max(allCells/sizeclass.Round(ranks), minCells), maxCells), BlockSize: defaultBlock}
	switch {
	case pool > 0:
		pool = sizeclass.Round(max(pool, minPool))
		g.BlockSize = min(g.BlockSize, pool/minBlocks)
	case ranks <= fewRanks:
		pool = roomyPool
	default:
		const controls = 2 * page
		pool = max(budget-(ranks-1)*g.RingSize()-controls, leastPool)
	}
	g.BlockSize = sizeclass.Round(max(g.BlockSize, mustFit))
	g.Blocks = max(pool/g.BlockSize, minBlocks)
	return g
}
