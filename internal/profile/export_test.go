package profile

import "time"

// SetAhead puts a rank's clock forward, before it starts.
func (r *Recorder) SetAhead(d time.Duration) { r.zero += d }
