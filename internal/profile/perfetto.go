package profile

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"time"
)

// perfetto writes Chrome's trace event format. Events are only ever added, and each save writes the end of the file anew.
type perfetto struct {
	file    *os.File
	ranks   int
	size    int64  // without that end
	fresh   []byte // the events since the last save, each with its comma
	tracks  map[track]bool
	phrases map[label]phrase
	arrows  int
}

// track is a lane of a rank's.
type track struct {
	rank, lane int
	region     bool
}

// ids are as a kernel's would be: never 0, and none for two things. A rank's regions come before its calls.
func (p *perfetto) ids(t track) (process, thread int) {
	if thread = p.ranks + 1 + 2*mostLanes*t.rank + t.lane; !t.region {
		thread += mostLanes
	}
	return t.rank + 1, thread
}

// phrase is a label in JSON.
type phrase struct{ name, at string }

func newPerfetto(path string, ranks int) (trace, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &perfetto{file: file, ranks: ranks, fresh: []byte("{\"traceEvents\":[\n"), tracks: map[track]bool{}, phrases: map[label]phrase{}}, nil
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text) // any string can be
	return string(encoded)
}

// begin opens an event.
func (p *perfetto) begin(phase string, t track, at time.Duration) {
	process, thread := p.ids(t)
	p.add(`{"ph":"`, phase, `","pid":`, strconv.Itoa(process), `,"tid":`, strconv.Itoa(thread), `,"ts":`, micros(at))
}

func (p *perfetto) add(texts ...string) {
	for _, text := range texts {
		p.fresh = append(p.fresh, text...)
	}
}

func micros(d time.Duration) string { return strconv.FormatFloat(float64(max(d, 0))/1e3, 'f', 3, 64) }

func (p *perfetto) name(r *rank, t track) {
	if p.tracks[t] {
		return
	}
	p.tracks[t] = true
	name := "MPI"
	if t.region {
		name = "regions"
	}
	p.begin("M", t, 0)
	p.add(`,"name":"process_name","args":{"name":`, quoted(r.String()), "}},\n")
	p.begin("M", t, 0)
	p.add(`,"name":"thread_name","args":{"name":"`, name, "\"}},\n")
}

func (p *perfetto) span(r *rank, s span) {
	l := r.labels[s.Site]
	t := track{r.number, s.Lane, l.Region}
	p.name(r, t)
	words, known := p.phrases[l]
	if !known {
		words = phrase{quoted(l.Name), quoted(l.Frame.String())}
		p.phrases[l] = words
	}
	switch {
	case s.Unfinished:
		p.begin("B", t, s.Began)
	case s.Announced:
		p.begin("E", t, s.Ended)
	default:
		p.begin("X", t, s.Began)
		p.add(`,"dur":`, micros(s.Ended-s.Began))
	}
	if p.add(`,"name":`, words.name); l.Region {
		p.add("},\n")
		return
	}
	p.add(`,"args":{"at":`, words.at)
	if !s.Unfinished {
		p.details(s)
	}
	p.add("}},\n")
}

func (p *perfetto) details(s span) {
	if s.Calls > 1 {
		p.add(`,"calls":`, strconv.Itoa(s.Calls))
	}
	if s.Bytes > 0 {
		p.add(`,"bytes":`, strconv.Itoa(s.Bytes))
	}
	if s.Waited > 0 {
		p.add(`,"waited_us":`, micros(s.Waited))
	}
	if s.Late != nobody {
		p.add(`,"for_rank":`, strconv.Itoa(s.Late))
	}
}

func (p *perfetto) arrow(from, to point) {
	p.arrows++
	rest := `,"name":"message","cat":"message","id":` + strconv.Itoa(p.arrows)
	p.begin("s", track{rank: from.rank, lane: from.lane}, from.at)
	p.add(rest, "},\n")
	p.begin("f", track{rank: to.rank, lane: to.lane}, to.at)
	p.add(rest, `,"bp":"e"},`, "\n")
}

// save also makes each note an event, since viewers show otherData only on request.
func (p *perfetto) save(ranks []rank, notes []string) error {
	events := len(p.fresh)
	for _, r := range ranks {
		if r.full != 0 {
			p.begin("i", track{rank: r.number}, r.full)
			p.add(fmt.Sprintf(`,"s":"p","name":"%d events were dropped from here on"},`, r.dropped), "\n")
		}
	}
	for _, note := range notes {
		p.begin("i", track{}, 0)
		p.add(`,"s":"g","name":`, quoted(note), "},\n")
	}
	list, _ := json.Marshal(append([]string{}, notes...))
	p.begin("M", track{}, 0) // the last event has no comma
	p.add(`,"name":"process_name","args":{"name":`, quoted(ranks[0].String()), "}}\n",
		`],"displayTimeUnit":"ns","otherData":{"notes":`, string(list), "}}\n")

	// Spaces cover a longer end, so that the file is whole after one write.
	if about, err := p.file.Stat(); err == nil && about.Size() > p.size+int64(len(p.fresh)) {
		p.add(fmt.Sprintf("%*s", about.Size()-p.size-int64(len(p.fresh)), ""))
	}
	_, err := p.file.WriteAt(p.fresh, p.size)
	p.size, p.fresh = p.size+int64(events), p.fresh[:0]
	return err
}

func (p *perfetto) Close() error { return p.file.Close() }
