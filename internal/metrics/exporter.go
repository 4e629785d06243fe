package metrics

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ompi-go/ompi-go/framework/proc"
	"github.com/ompi-go/ompi-go/internal/rte/control"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Settings are the parameters of the metrics.
type Settings struct {
	listen *Address // nil for none
	dir    string
	prefix string // of a file's name
}

// OfSpawned returns the settings for a spawned job, which inherits its parent's but must not take its files and ports.
func (s Settings) OfSpawned(job proc.Job) Settings {
	if s.listen != nil {
		address := *s.listen
		address.Port = 0
		s.listen = &address
	}
	if s.dir != "" {
		s.prefix = fmt.Sprintf("job-%016x-", uint64(job))
	}
	return s
}

// Declare declares the parameters in set and returns their values.
func Declare(set *mca.Set) (s Settings) {
	scope := set.Scope("metrics", "")
	listen := scope.String("listen", "",
		"Serve each rank's metrics at PORT (on loopback) or HOST:PORT. The ranks of a host take that port and those after it",
		mca.Level(3))
	if listen != "" {
		var err error
		if s.listen, err = ParseAddress(listen); err != nil {
			scope.Reject("listen", err)
		}
	}
	s.dir = scope.String("dir", "", "Folder in which each rank writes its metrics at exit, as rank-N.prom", mca.Level(3))
	return s
}

// Exporter takes one rank's metrics to wherever they were asked for. A nil one,
// which is what a rank has when nobody asked, does nothing.
type Exporter struct {
	source   *Source
	logs     io.Writer
	file     string        // or ""
	endpoint *Endpoint     // or nil
	launcher *control.Conn // or nil

	started   bool
	scrapes   chan uint64 // the launcher has at most one outstanding
	stop      chan struct{}
	answering sync.WaitGroup
	close     func() error
}

// Open takes the port and the folder, so that a fault in them stops the job's
// start. The rank is the nth of its host, and launcher may be nil.
func (s Settings) Open(source *Source, nth int, launcher *control.Conn, logs io.Writer) (_ *Exporter, err error) {
	if launcher != nil && os.Getenv(Variable) == "" {
		launcher = nil
	}
	if launcher == nil && s == (Settings{}) {
		return nil, nil
	}
	e := &Exporter{source: source, logs: logs, launcher: launcher, scrapes: make(chan uint64, 1), stop: make(chan struct{})}
	e.close = sync.OnceValue(e.finish)
	if s.dir != "" {
		dir, err := filepath.Abs(s.dir) // the program may change its working folder
		if err == nil {
			err = os.MkdirAll(dir, 0o777)
		}
		if err != nil {
			return nil, fmt.Errorf("metrics_dir must name a folder that can be made: %w", err)
		}
		e.file = filepath.Join(dir, fmt.Sprintf("%srank-%d.prom", s.prefix, source.Rank))
	}
	if s.listen != nil {
		address := *s.listen
		if address.Port != 0 {
			address.Port += nth
		}
		if e.endpoint, err = address.Listen(); err != nil {
			return nil, fmt.Errorf("metrics_listen needs a free port for each rank of the host: %w", err)
		}
		if address.Port == 0 {
			_, _ = fmt.Fprintf(logs, "ompi-go: rank %d serves its metrics at %s\n", source.Rank, e.endpoint.URL())
		}
	}
	return e, nil
}

// Start begins to answer scrapes, once the rank is up.
func (e *Exporter) Start() {
	if e == nil {
		return
	}
	e.started = true
	if e.endpoint != nil {
		e.endpoint.Serve(e.source.handler())
	}
	if e.launcher != nil {
		e.answering.Go(e.answer)
	}
}

// handler bounds the scrapes that wait for the instance's lock, and how long they do.
func (s *Source) handler() http.Handler {
	const busy = "the rank is too busy to answer"
	waiting := make(chan struct{}, 16)
	return http.TimeoutHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case waiting <- struct{}{}:
			defer func() { <-waiting }()
			servePage(w, r, s.Families())
		default:
			http.Error(w, busy, http.StatusServiceUnavailable)
		}
	}), scrapeTimeout, busy)
}

// Scraped has the launcher's scrape answered. It never blocks.
func (e *Exporter) Scraped(m control.Scrape) {
	if e != nil {
		select {
		case e.scrapes <- m.Serial:
		default:
		}
	}
}

// answer starts with a report that nobody asked for, which tells the launcher that this rank can be asked.
func (e *Exporter) answer() {
	for serial := uint64(0); ; {
		e.report(control.Metrics{Serial: serial})
		select {
		case serial = <-e.scrapes:
		case <-e.stop:
			return
		}
	}
}

func (e *Exporter) report(m control.Metrics) {
	var err error
	if m.Samples, err = json.Marshal(e.source.read()); err == nil {
		err = e.launcher.Send(m)
	}
	if err != nil && !errors.Is(err, control.ErrLauncherGone) {
		_, _ = fmt.Fprintf(e.logs, "ompi-go: rank %d cannot give mpirun-go its metrics: %v\n", e.source.Rank, err)
	}
}

// Close stops serving and leaves the last values. Call it without the instance's lock.
func (e *Exporter) Close() error {
	if e == nil {
		return nil
	}
	return e.close()
}

// Abort is Close for a rank that is about to exit, and whose lock may never be free again.
func (e *Exporter) Abort() {
	if e == nil {
		return
	}
	select {
	case <-e.stop:
		return // Close has told its caller the outcome.
	default:
	}
	done := make(chan error, 1)
	go func() { done <- e.Close() }()
	select {
	case err := <-done:
		if err != nil {
			_, _ = fmt.Fprintf(e.logs, "ompi-go: rank %d: %v\n", e.source.Rank, err)
		}
	case <-time.After(scrapeTimeout):
	}
}

func (e *Exporter) finish() error {
	e.endpoint.Close()
	close(e.stop)
	e.answering.Wait()
	if !e.started {
		return nil
	}
	if e.launcher != nil {
		e.report(control.Metrics{Last: true})
	}
	if e.file != "" {
		if err := writePage(e.file, e.source.Families()); err != nil {
			return fmt.Errorf("writing to metrics_dir: %w", err)
		}
	}
	return nil
}
