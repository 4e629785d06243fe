package launch

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSuspension(t *testing.T) {
	// T is SIGTSTP, C is SIGCONT, and a dot is a pause.
	for signals, stops := range map[string]bool{"T": true, "TC": false, "CT": false, "C.T": true, "TCT": true, "TCCT": false, "CTT": true} {
		synctest.Test(t, func(t *testing.T) {
			var s suspension
			for _, signal := range signals {
				switch signal {
				case 'T':
					s.request()
				case 'C':
					s.cancel()
				default:
					time.Sleep(time.Second)
				}
			}
			if (s.due != nil) != stops {
				t.Errorf("%s: stops is %v", signals, !stops)
			}
		})
	}
}
