package launch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
	"github.com/ompi-go/ompi-go/internal/launch/stdio"
)

const (
	// maxLine bounds what is held back of a line; a longer one goes out in pieces.
	maxLine = 1 << 20
	// promptDelay is how long a terminal waits for the rest of a line, which a prompt never sends.
	promptDelay = 100 * time.Millisecond
)

// A printer merges the ranks' output so that no line holds the text of two.
//
// Ordering rule: only the supervisor changes streams. It adds a world's before its hosts start and
// forgets them after the last is done, so the goroutines that print need no lock to find theirs.
type printer struct {
	stdout, stderr *sink // one and the same after 2>&1
	options        plm.Output
	files          map[string]*sink          // by path
	streams        atomic.Pointer[[]*stream] // two for each rank, or nil once it is forgotten

	writing atomic.Int32 // calls of print in progress
	printed atomic.Bool

	announcing sync.WaitGroup
}

// A sink is a file that the launcher writes to.
type sink struct {
	w        io.Writer
	terminal bool
	began    atomic.Pointer[time.Time] // of the write in progress

	mu     sync.Mutex // also guards the streams that lead here
	open   *stream    // the stream whose line is unfinished on w
	broken bool
}

// A stream is one rank's standard output or standard error.
type stream struct {
	to     *sink
	also   *stream // the same output on its way to another sink
	tag    string
	stamp  bool   // the time goes before the tag
	direct bool   // nothing else writes to its sink, so nothing needs holding back
	held   []byte // the start of a line
	prompt *time.Timer
}

func newPrinter(stdout, stderr *os.File, options plm.Output) *printer {
	outInfo, outErr := stdout.Stat()
	errInfo, errErr := stderr.Stat()
	p := &printer{
		stdout:  &sink{w: stdio.Stream{File: stdout}, terminal: outErr == nil && outInfo.Mode()&os.ModeCharDevice != 0},
		stderr:  &sink{w: stdio.Stream{File: stderr}, terminal: errErr == nil && errInfo.Mode()&os.ModeCharDevice != 0},
		options: options,
		files:   map[string]*sink{},
	}
	if outErr == nil && errErr == nil && os.SameFile(outInfo, errInfo) {
		p.stderr = p.stdout
	}
	p.streams.Store(new([]*stream))
	return p
}

// expect adds the ranks of a world, given the host of each.
func (p *printer) expect(world int, hosts []string) {
	streams := *p.streams.Load()
	direct := world == 1 && len(hosts) == 1 && p.stdout != p.stderr && !p.options.Merge
	for _, s := range streams[:min(len(streams), 2)] {
		s.to.mu.Lock()
		s.direct = false
		s.to.mu.Unlock()
	}
	for rank, host := range hosts {
		for kind, name := range []string{"stdout", "stderr"} {
			if p.options.Merge {
				kind = 0
			}
			s := &stream{to: []*sink{p.stdout, p.stderr}[kind], direct: direct, stamp: p.options.Timestamp}
			if s.tag = p.options.Prefix.Expand(world, rank, len(hosts), host); s.tag == "" {
				s.tag = p.tag(world, rank, host, name)
			}
			if pattern := p.options.Files[kind]; pattern != "" {
				s.also = &stream{to: p.file(pattern.Expand(world, rank, len(hosts), host)), tag: s.tag, stamp: s.stamp}
			}
			if s.also != nil && p.options.NoCopy {
				s = s.also
			}
			streams = append(streams, s)
		}
	}
	p.streams.Store(&streams)
}

// forget lets go of the streams of ranks whose output has ended.
func (p *printer) forget(first, ranks int) { clear((*p.streams.Load())[2*first:][:2*ranks]) }

func (p *printer) tag(world, rank int, host, stream string) string {
	switch o := p.options; {
	case o.Detailed:
		return fmt.Sprintf("[%d,%d][%s]<%s>: ", world, rank, host, stream)
	case o.Tag:
		return fmt.Sprintf("[%d,%d]<%s>: ", world, rank, stream)
	case o.Timestamp:
		return "<" + stream + ">: "
	}
	return ""
}

// print takes a Stdout or Stderr event. Only the first failure of each sink is an error.
// It copies what it holds back, so the caller may reuse the event's Data.
func (p *printer) print(e node.Event) error {
	p.writing.Add(1)
	defer p.writing.Add(-1)
	p.printed.Store(true)
	var err error
	for s := (*p.streams.Load())[2*e.Rank+int(e.Kind-node.Stdout)]; s != nil; s = s.also {
		err = cmp.Or(s.write(e.Data), err)
	}
	return err
}

func (s *stream) write(data []byte) error {
	s.to.mu.Lock()
	defer s.to.mu.Unlock()

	whole := bytes.LastIndexByte(data, '\n') + 1
	if len(data) == 0 || s.direct || whole == 0 && len(s.held)+len(data) > maxLine {
		return s.flush(data)
	}
	var err error
	if whole > 0 {
		err = s.flush(data[:whole])
	}
	s.held = append(s.held, data[whole:]...)
	if len(s.held) > 0 && s.to.terminal && s.prompt == nil {
		s.prompt = time.AfterFunc(promptDelay, s.flushHeld)
	}
	return err
}

func (s *stream) flushHeld() {
	s.to.mu.Lock()
	defer s.to.mu.Unlock()
	_ = s.flush(nil) // Only a terminal that hung up, or a job that has failed already, gets an error here.
}

// flush writes what is held and then more. The caller holds the sink's lock.
func (s *stream) flush(more []byte) error {
	if s.prompt != nil {
		s.prompt.Stop()
		s.prompt = nil
	}
	text := more
	if len(s.held) > 0 {
		text = append(s.held, more...) //nolint:gocritic // held is given up.
		s.held = nil
	}
	to := s.to
	if len(text) == 0 || to.broken {
		return nil
	}
	continues := to.open == s
	if s.tag != "" || to.open != nil && !continues {
		text = s.decorate(text, continues)
	}
	if to.open = s; text[len(text)-1] == '\n' {
		to.open = nil
	}
	to.began.Store(new(time.Now()))
	_, err := to.w.Write(text)
	to.began.Store(nil)
	to.broken = err != nil
	return err
}

// decorate ends another stream's unfinished line, and tags each line that text starts.
func (s *stream) decorate(text []byte, continues bool) (out []byte) {
	if s.to.open != nil && !continues {
		out = append(out, '\n')
	}
	tag := s.tag
	if s.stamp {
		tag = "[" + time.Now().Format(time.ANSIC) + "]" + tag
	}
	for line := range bytes.Lines(text) {
		if !continues {
			out = append(out, tag...)
		}
		out, continues = append(out, line...), false
	}
	return out
}

// say writes a line of the launcher's own.
func (p *printer) say(line string) { (&stream{to: p.stderr, held: []byte(line + "\n")}).flushHeld() }

// show writes lines of the launcher's own to both streams. It gives up on a reader that stalls when ctx ends.
func (p *printer) show(ctx context.Context, stdout, stderr string) error {
	if stdout+stderr == "" {
		return nil
	}
	done := make(chan error, 1)
	go func() {
		done <- cmp.Or((&stream{to: p.stdout}).write([]byte(stdout)), (&stream{to: p.stderr}).write([]byte(stderr)))
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// announce is say that does not wait.
func (p *printer) announce(line string) { p.announcing.Go(func() { p.say(line) }) }

// blockedFor reports whether a write has been waiting for its reader for d.
func (p *printer) blockedFor(d time.Duration) bool {
	return slices.ContainsFunc([]*sink{p.stdout, p.stderr}, func(to *sink) bool {
		began := to.began.Load()
		return began != nil && time.Since(*began) >= d
	})
}

// recentlyBusy reports whether output is being written, or was since the last call.
func (p *printer) recentlyBusy() bool { return p.printed.Swap(false) || p.writing.Load() > 0 }

// finish writes what was announced, and the lines that a lost host left unfinished.
func (p *printer) finish() {
	p.announcing.Wait()
	for _, s := range *p.streams.Load() {
		for ; s != nil; s = s.also {
			s.flushHeld()
		}
	}
}
