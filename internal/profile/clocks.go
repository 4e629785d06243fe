package profile

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"
)

// clockRounds is how often rank 0 asks a host for the time. The quickest answer counts.
const clockRounds = 16

// alignClocks has rank 0 compare its clock with that of each other host's first rank.
func (r *Recorder) alignClocks() error {
	ahead := map[int]time.Duration{r.host.Topology.Host(0): 0}
	for rank := range r.host.Size {
		host := r.host.Topology.Host(rank)
		if _, known := ahead[host]; !known {
			var err error
			if ahead[host], err = r.compareClocks(rank); err != nil {
				return fmt.Errorf("comparing the clocks of rank 0 and rank %d: %w", rank, err)
			}
		}
		if r.collector != nil {
			r.collector.ranks[rank].ahead = ahead[host]
		}
	}
	return nil
}

// compareClocks returns, on rank 0, how far a rank's clock is ahead.
func (r *Recorder) compareClocks(rank int) (ahead time.Duration, err error) {
	m, answer, quickest := &r.messenger, make([]byte, 8), time.Duration(math.MaxInt64)
	for round := 0; round < clockRounds && err == nil; round++ {
		switch r.host.Rank {
		case rank:
			if err = m.run(m.request(0, clockTag, false, nil)); err == nil {
				binary.LittleEndian.PutUint64(answer, uint64(r.now()))
				err = m.run(m.request(0, clockTag, true, answer))
			}
		case 0:
			asked := r.now()
			if err = m.run(m.request(rank, clockTag, true, nil)); err == nil {
				err = m.run(m.request(rank, clockTag, false, answer))
			}
			if took := r.now() - asked; took < quickest {
				quickest, ahead = took, instant(binary.LittleEndian.Uint64(answer))-(asked+took/2)
			}
		}
	}
	return ahead, err
}
