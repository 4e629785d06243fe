package core

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ompi-go/ompi-go/internal/profile"
)

// openRecorder comes after the frameworks have opened.
func (j *Instance) openRecorder() (err error) {
	settings := j.recording
	if settings.Trace != "" {
		j.Sites.Exact = true                                  // so that each message starts within its call
		if j.process.parent != "" || j.process.openings > 0 { // the name as given is another's
			ending := filepath.Ext(settings.Trace)
			settings.Trace = fmt.Sprintf("%s-%x%s", strings.TrimSuffix(settings.Trace, ending), j.job.ID(), ending)
		}
	}
	name, _ := os.Hostname() // a rank can be named without it
	j.Recorder, err = settings.Open(profile.Host{Host: j.Host, PML: j.PML, Waits: j.Waits, Sites: j.Sites, Logs: j.Logs, Name: name})
	j.Collectives.Recorder = j.Recorder
	return err
}
