package profile

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"maps"
	"math"
	"os"
	"slices"
	"time"
	"unicode/utf8"
)

// What a picture has room for.
const (
	drawnRanks  = 32
	drawnLanes  = 4 // of calls, and of regions
	drawnArrows = 500
)

// picture is a trace as SVG. It keeps its spans, since each save draws them to a new scale.
type picture struct {
	path       string
	spans      map[track][]span
	unfinished map[track]span
	arrows     [][2]point
	allArrows  int
	deepLanes  bool // some were left out
}

func newPicture(path string) *picture {
	return &picture{path: path, spans: map[track][]span{}, unfinished: map[track]span{}}
}

func (p *picture) span(r *rank, s span) {
	switch t := (track{r.number, s.Lane, r.labels[s.Site].Region}); {
	case r.number >= drawnRanks:
	case s.Lane >= drawnLanes:
		p.deepLanes = true
	case s.Unfinished:
		p.unfinished[t] = s
	default:
		delete(p.unfinished, t)
		p.spans[t] = append(p.spans[t], s)
	}
}

func (p *picture) arrow(from, to point) {
	if max(from.rank, to.rank) < drawnRanks && max(from.lane, to.lane) < drawnLanes {
		if p.allArrows++; p.allArrows <= drawnArrows {
			p.arrows = append(p.arrows, [2]point{from, to})
		}
	}
}

// save replaces the file at once, so that a job that is killed leaves the old picture or the new.
func (p *picture) save(ranks []rank, notes []string) error {
	if len(ranks) > drawnRanks {
		notes = append(notes, fmt.Sprintf("Only the first %d of %d ranks are drawn. A trace in JSON has all.", drawnRanks, len(ranks)))
	}
	if p.deepLanes {
		notes = append(notes, fmt.Sprintf("Only %d calls and %d regions of a rank are drawn at once. A trace in JSON has all.", drawnLanes, drawnLanes))
	}
	if p.allArrows > drawnArrows {
		notes = append(notes, fmt.Sprintf("The %d messages are too many to draw. A trace in JSON has all.", p.allArrows))
	}
	d := drawing{picture: p, ranks: ranks[:min(len(ranks), drawnRanks)], tops: map[track]int{}}
	draft := p.path + ".part"
	if err := os.WriteFile(draft, d.draw(notes), 0o666); err != nil {
		return err
	}
	if err := os.Rename(draft, p.path); err != nil {
		_ = os.Remove(draft) // the first error is the one that matters
		return err
	}
	return nil
}

func (p *picture) Close() error { return nil }

// The layout, in pixels.
const (
	left, plotWidth, right = 150, 820, 30
	callHeight             = 20
	regionHeight           = 15
	rankGap                = 14
	lineHeight             = 18
	letterWidth            = 6.3
)

// The calls that take most time get colours, which the colour-blind can tell apart.
var palette = [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"}

const (
	otherCalls = "#777777"
	computing  = "#eceff1"
	regionFill = "#f3e7b9"
)

// drawing is one save of a picture.
type drawing struct {
	*picture
	bytes.Buffer
	ranks      []rank
	from, upTo time.Duration
	named      []string // the calls that have colours
	tops       map[track]int
}

func (d *drawing) printf(format string, args ...any) { _, _ = fmt.Fprintf(d, format+"\n", args...) }

// markup makes any text safe within SVG.
func markup(text string) string { return html.EscapeString(printable(text)) }

func (d *drawing) draw(notes []string) []byte {
	d.measure()
	y := 2*lineHeight + rankGap
	for i := range d.ranks {
		y = d.rank(&d.ranks[i], y) + rankGap
	}
	if d.allArrows <= drawnArrows {
		for _, a := range d.arrows {
			d.line(a[0], a[1])
		}
	}
	d.axis(y)
	d.legend()
	y += lineHeight
	for _, note := range notes {
		y += lineHeight
		d.printf(`<text x="10" y="%d" fill="#a33">%s</text>`, y, markup(note))
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="11">
<defs><marker id="head" markerWidth="7" markerHeight="6" refX="7" refY="3" orient="auto"><path d="M0 0L7 3L0 6z"/></marker></defs>
<rect width="100%%" height="100%%" fill="white"/>
%s</svg>
`, left+plotWidth+right, y+rankGap, d.Bytes())
}

// measure finds the times that the picture covers, and the calls that take most of them.
func (d *drawing) measure() {
	d.from = math.MaxInt64
	spent := map[string]time.Duration{}
	for t, spans := range d.spans {
		bySite := make([]time.Duration, len(d.ranks[t.rank].labels))
		for _, s := range spans {
			bySite[s.Site] += s.Ended - s.Began
		}
		for site, l := range d.ranks[t.rank].labels {
			if bySite[site] > 0 && !t.region {
				spent[l.Name] += bySite[site]
			}
		}
		d.from, d.upTo = min(d.from, spans[0].Began), max(d.upTo, spans[len(spans)-1].Ended)
	}
	for _, s := range d.unfinished {
		d.from, d.upTo = min(d.from, s.Began), max(d.upTo, s.Began+batchEvery/2)
	}
	for t, s := range d.unfinished {
		if !t.region {
			spent[d.ranks[t.rank].labels[s.Site].Name] += d.upTo - s.Began
		}
	}
	for _, r := range d.ranks {
		if r.full == 0 {
			d.upTo = max(d.upTo, r.ended)
		}
	}
	d.from = max(min(d.from, d.upTo-time.Microsecond), 0)
	d.upTo = max(d.upTo, d.from+time.Microsecond)
	d.named = slices.SortedFunc(maps.Keys(spent), func(a, b string) int { return cmp.Or(cmp.Compare(spent[b], spent[a]), cmp.Compare(a, b)) })
}

func (d *drawing) x(t time.Duration) float64 {
	return left + plotWidth*min(max(float64(t-d.from)/float64(d.upTo-d.from), 0), 1)
}

func (d *drawing) colour(l label) string {
	switch i := slices.Index(d.named, l.Name); {
	case l.Region:
		return regionFill
	case i >= 0 && i < len(palette):
		return palette[i]
	}
	return otherCalls
}

// rank draws a rank's regions and then its calls, and returns where they end.
func (d *drawing) rank(r *rank, y int) int {
	for _, region := range []bool{true, false} {
		for lane := range drawnLanes {
			t, height := track{r.number, lane, region}, callHeight
			_, unfinished := d.unfinished[t]
			switch {
			case !region && lane == 0:
				d.printf(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-8, y+14, markup(cut(r.String(), left-10)))
				d.printf(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, left, y, d.x(cmp.Or(r.full, r.ended, d.upTo))-left, height, computing)
			case d.spans[t] == nil && !unfinished:
				continue
			case region:
				height = regionHeight
			}
			d.tops[t] = y
			d.lane(r, t, height)
			y += height + 1
		}
	}
	return y
}

// lane shades each column by the spans in it that are too narrow to draw.
func (d *drawing) lane(r *rank, t track, height int) {
	const narrow, shades = 2, 4
	var columns [plotWidth + 1]struct {
		covered, widest float64
		site            int
	}
	for _, s := range d.spans[t] {
		x, width := d.x(s.Began), d.x(s.Ended)-d.x(s.Began)
		if width >= narrow {
			d.box(r.labels[s.Site], s, d.tops[t], height)
			continue
		}
		c := &columns[int(x)-left]
		if c.covered += width; width >= c.widest {
			c.widest, c.site = width, s.Site
		}
	}
	if s, ok := d.unfinished[t]; ok {
		s.Ended = d.upTo
		d.box(r.labels[s.Site], s, d.tops[t], height)
	}
	for i, c := range columns {
		if c.covered > 0 {
			d.printf(`<rect x="%d" y="%d" width="1" height="%d" fill="%s" opacity="%.2f"/>`,
				left+i, d.tops[t], height, d.colour(r.labels[c.site]), min(max(c.covered, 1.0/shades), 1))
		}
	}
}

func (d *drawing) box(l label, s span, y, height int) {
	x, width := d.x(s.Began), d.x(s.Ended)-d.x(s.Began)
	name, about, ink := l.Name, ": "+duration(s.Ended-s.Began), "white"
	if s.Unfinished {
		name, about = name+" (did not end)", ""
	}
	if l.Region {
		ink = "black"
	} else {
		about += ", in " + l.Frame.String()
	}
	d.printf(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s" stroke="white" stroke-width="0.5"><title>%s</title></rect>`,
		x, y, width, height, d.colour(l), markup(name+about))
	if name = printable(name); width > 12*letterWidth || cut(name, width-4) == name {
		d.printf(`<text x="%.1f" y="%d" fill="%s" pointer-events="none">%s</text>`, x+3, y+height/2+4, ink, markup(cut(name, width-4)))
	}
}

// cut shortens a text to about a width.
func cut(text string, width float64) string {
	room := max(int(width/letterWidth), 1)
	if utf8.RuneCountInString(text) <= room {
		return text
	}
	return string([]rune(text)[:room-1]) + "…"
}

func (d *drawing) line(from, to point) {
	y := func(p point) int { return d.tops[track{rank: p.rank, lane: p.lane}] + callHeight/2 }
	d.printf(`<path d="M%.1f %dL%.1f %d" stroke="black" stroke-width="0.7" marker-end="url(#head)"/>`, d.x(from.at), y(from), d.x(to.at), y(to))
}

// axis has up to ten marks, at round times since the first event.
func (d *drawing) axis(y int) {
	step := time.Duration(1)
	for i := 0; (d.upTo-d.from)/step >= 10; i++ {
		if i%3 == 1 {
			step = step / 2 * 5
		} else {
			step *= 2
		}
	}
	d.printf(`<path d="M%d %dh%d" stroke="#555"/>`, left, y-6, plotWidth)
	for t := time.Duration(0); t <= d.upTo-d.from; t += step {
		d.printf(`<path d="M%.1f %dv4" stroke="#555"/><text x="%[1]f" y="%[3]d" text-anchor="middle">%v</text>`, d.x(d.from+t), y-6, y+10, t)
	}
}

func (d *drawing) legend() {
	x := float64(left)
	key := func(name, colour string) {
		d.printf(`<rect x="%.0f" y="14" width="12" height="12" fill="%s"/><text x="%.0f" y="24">%s</text>`, x, colour, x+16, markup(name))
		x += 28 + letterWidth*float64(len(name))
	}
	key("computing", computing)
	for i, name := range d.named[:min(len(d.named), len(palette))] {
		key(name, palette[i])
	}
	if len(d.named) > len(palette) {
		key("others", otherCalls)
	}
}
