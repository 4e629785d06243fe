package mpi

// BytesSent returns the payload that each BTL has counted.
func BytesSent(s *Session) map[string]uint64 {
	s.engine.Lock()
	defer s.engine.Unlock()
	sent := map[string]uint64{}
	for name, traffic := range s.instance.Router.Traffic() {
		sent[name] = traffic.BytesSent
	}
	return sent
}
