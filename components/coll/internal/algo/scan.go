package algo

import "github.com/ompi-go/ompi-go/framework/coll"

// ScanLinear passes the prefix from each rank to the next, for Scan and Exscan.
func ScanLinear(b *coll.Builder, c *coll.Call, _ Tuning) {
	mine, first := startScan(b, c)
	if c.Rank < first {
		return
	}
	if c.Rank > first {
		m := combiner{b: b}
		m.absorb(c.Output(), mine, c.Rank-1, false)
	} else {
		b.Copy(c.Output(), mine)
	}
	if c.Rank+1 < c.Size {
		b.Send(c.Rank+1, c.Output())
	}
}

// ScanDoubling doubles the length of each rank's prefix in each round, for Scan and Exscan.
func ScanDoubling(b *coll.Builder, c *coll.Call, _ Tuning) {
	mine, first := startScan(b, c)
	if c.Rank < first {
		return
	}
	m := combiner{b: b}
	for distance := 1; distance < c.Size-first; distance *= 2 {
		if c.Rank+distance < c.Size {
			b.Send(c.Rank+distance, mine)
		}
		if c.Rank-distance >= first {
			m.absorb(c.Output(), mine, c.Rank-distance, false)
			mine = c.Output()
		}
	}
	b.Copy(c.Output(), mine)
}

// startScan returns this rank's operand, and the first rank that has one. An
// Exscan is a Scan from rank 1 on, of the inputs moved up by one rank.
func startScan(b *coll.Builder, c *coll.Call) (mine coll.Range, first int) {
	if c.Op == coll.Scan {
		return c.Input(), 0
	}
	if c.Rank > 0 {
		mine = c.Output()
		if c.InPlace {
			mine = b.Temp(c.Bytes)
		}
		b.Recv(c.Rank-1, mine)
	}
	if c.Rank+1 < c.Size {
		b.Send(c.Rank+1, c.Input())
	}
	b.Wait()
	return mine, 1
}
