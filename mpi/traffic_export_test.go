package mpi

// BytesSent returns the payload that each BTL has counted.
func BytesSent(s *Session) map[string]uint64 {
	s.engine.Lock()
	defer s.engine.Unlock()
	sent := map[string]uint64{}
	for name, traffic := range s.job.Router.Traffic() {
		sent[name] = traffic.BytesSent
	}
	return sent
}
