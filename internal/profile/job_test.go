package profile_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/internal/core"
	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpitest"
)

// run returns what a job has printed. It runs in a bubble, where only sleeping takes time.
func run(t *testing.T, ranks int, body func(*mpi.Comm) error, params ...string) string {
	var printed e2e.Output
	opts := []mpi.Option{mpi.WithParam("btl", "self,shm"), func(o *core.Options) { o.Logs = &printed }}
	for pair := range slices.Chunk(params, 2) {
		opts = append(opts, mpi.WithParam(pair[0], pair[1]))
	}
	synctest.Test(t, func(t *testing.T) {
		mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
			if err := body(world); err != nil {
				t.Fatal(err)
			}
		}, opts...)
	})
	return printed.String()
}

// hasLines takes patterns in which a space stands for any number.
func hasLines(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)^ *` + strings.ReplaceAll(pattern, " ", " +") + `$`).MatchString(text) {
			t.Errorf("no line is %s in\n%s", pattern, text)
		}
	}
}

func dawdle(world *mpi.Comm, rank int, d time.Duration) {
	if world.Rank() == rank {
		time.Sleep(d)
	}
}

const here = `profile/job_test.go:\d+`

func TestTableNamesTheLateRanks(t *testing.T) {
	table := run(t, 4, func(world *mpi.Comm) (err error) {
		defer world.Session().Region("all")()
		x, sum := make([]float64, 128), make([]float64, 128)
		for range 3 {
			dawdle(world, 2, time.Second)
			err = errors.Join(err, world.Allreduce(mpi.Slice(x), mpi.Slice(sum), mpi.Sum))
		}
		switch dawdle(world, 3, 2*time.Second); world.Rank() {
		case 1:
			_, recvErr := world.Irecv(mpi.Slice(x), mpi.AnySource, 0).Wait()
			err = errors.Join(err, recvErr)
		case 3:
			err = errors.Join(err, world.Send(mpi.Slice(x), 1, 0))
		default:
			time.Sleep(2 * time.Second)
		}
		dawdle(world, 0, time.Second)
		return errors.Join(err, mpi.WaitAll(world.Ibarrier()))
	}, "mpi_profile", "true")
	hasLines(t, table,
		`ompi-go: the profile of 4 ranks, over 6 s`,
		`computing 42% 2.5 s a rank, from 0 ns on rank 1 to 5 s on rank 2`,
		`in MPI 58% 3.5 s a rank, from 1 s on rank 2 to 6 s on rank 1`,
		`Allreduce `+here+` 12 12 KiB 4 0 ns 2.25 s 3 s \(rank \d\) 100% rank 2 on \S+ \(100%\)`,
		`WaitAll `+here+` 4 0 B 4 0 ns 750 ms 1 s \(rank \d\) 100% rank 0 on \S+ \(100%\)`,
		`Wait `+here+` 1 0 B 1 2 s 2 s 2 s \(rank 1\) 100% rank 3 on \S+ \(100%\)`,
		`Send `+here+` 1 1 KiB 1 .* 0%`,
		`all 4 4 6 s 6 s 6 s \(rank \d\)`)
}

// Only the root of a Reduce waits, so the times alone do not tell the late rank from the others.
func TestOneLongWaitAmongManyCollectives(t *testing.T) {
	table := run(t, 3, func(world *mpi.Comm) (err error) {
		var x, sum int32
		for i := 0; i < 9000 && err == nil; i++ {
			if i == 17 {
				dawdle(world, 1, time.Second)
			}
			err = world.Reduce(mpi.Ptr(&x), mpi.Ptr(&sum), mpi.Sum, 0)
		}
		return err
	}, "mpi_profile", "true", "mpi_check", "false")
	hasLines(t, table, `Reduce `+here+` 27000 .* 100% rank 1 on \S+ \(100%\)`)
}

func TestACallCountsOnceWhateverItIsMadeOf(t *testing.T) {
	file := filepath.Join(t.TempDir(), "data")
	path := filepath.Join(t.TempDir(), "trace.json")
	run(t, 2, func(world *mpi.Comm) error {
		_, dupErr := world.Dup()
		_, splitErr := world.Split(0, 0)
		_, valueErr := mpi.BcastValue(world, "text", 0)
		_, _, ringErr := mpi.SendrecvValue(world, 1, 1-world.Rank(), 0, 1-world.Rank(), 0)
		_, oneErr := mpi.AllreduceOne(world, 1, mpi.Sum)
		win, _, winErr := mpi.WinAllocate[int32](world, 1, nil)
		x := int32(1)
		winErr = errors.Join(winErr, win.Fence(), win.Put(mpi.Ptr(&x), mpi.Target{Rank: 1 - world.Rank()}), win.Fence(), win.Free())
		f, fileErr := mpi.FileOpen(world, file, mpi.ModeCreate|mpi.ModeReadWrite, nil)
		_, writeErr := f.WriteAtAll(mpi.Ptr(&x), 4*world.Rank())
		return errors.Join(dupErr, splitErr, valueErr, ringErr, oneErr, winErr, fileErr, writeErr, f.Close())
	}, "mpi_trace", path)
	var got []string
	for _, e := range readTrace(t, path).TraceEvents {
		if e.Pid == 1 && (e.Ph == "X" || e.Ph == "E") {
			got = append(got, e.Name)
		}
	}
	const want = "Dup Split BcastValue SendrecvValue AllreduceOne WinAllocate Win.Fence Win.Put Win.Fence Win.Free FileOpen File.WriteAtAll File.Close"
	if strings.Join(got, " ") != want {
		t.Errorf("the calls are %v", got)
	}
}

// The size of a value is known only once it is encoded, so such a call has the bytes of its last step.
func TestAValueCountsItsOwnBytes(t *testing.T) {
	table := run(t, 2, func(world *mpi.Comm) error {
		value := make([]byte, 4<<10)
		gatherErr := world.Allgather(mpi.InPlace, mpi.Slice(make([]byte, 1<<20)))
		_, bcastErr := mpi.BcastValue(world, value, 0)
		_, valuesErr := mpi.AllgatherValue(world, value[:1<<10])
		return errors.Join(gatherErr, bcastErr, valuesErr)
	}, "mpi_profile", "true")
	hasLines(t, table, `BcastValue `+here+` 2 8[.\d]* KiB .*`, `AllgatherValue `+here+` 2 2[.\d]* KiB .*`)
}

type event struct {
	Ph, Name     string
	Pid, Tid, ID int
	Ts, Dur      float64
	Args         struct {
		Name, At     string
		Calls, Bytes int
	}
}

type traceFile struct {
	TraceEvents []event
	OtherData   struct{ Notes []string }
}

func readTrace(t testing.TB, path string) (trace traceFile) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(text, &trace)); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return trace
}

func (f traceFile) all(phase, name string) []event {
	return slices.DeleteFunc(slices.Clone(f.TraceEvents), func(e event) bool { return e.Ph != phase || e.Name != name })
}

// arrows returns the tail and the head of each.
func (f traceFile) arrows() map[int][2]event {
	arrows := map[int][2]event{}
	for _, tail := range f.all("s", "message") {
		arrows[tail.ID] = [2]event{tail}
	}
	for _, head := range f.all("f", "message") {
		arrows[head.ID] = [2]event{arrows[head.ID][0], head}
	}
	return arrows
}

// around returns the name of the call that an arrow's end lies in.
func (f traceFile) around(end event) string {
	for _, e := range f.TraceEvents {
		if e.Ph == "X" && e.Tid == end.Tid && e.Ts <= end.Ts && end.Ts <= e.Ts+e.Dur {
			return e.Name
		}
	}
	return ""
}

const hostileName = "</text><script>alert(1)</script> & \"quoted\" \\ \x1b[2J\n\xff"

// ring passes a message round a few times, with a millisecond between the calls.
func ring(world *mpi.Comm) (err error) {
	defer world.Session().Region(hostileName)()
	for range 3 {
		var in, out int64
		time.Sleep(time.Millisecond)
		err = errors.Join(err, world.Send(mpi.Ptr(&out), (world.Rank()+1)%world.Size(), 7))
		time.Sleep(time.Millisecond)
		_, recvErr := world.Recv(mpi.Ptr(&in), mpi.AnySource, mpi.AnyTag)
		err = errors.Join(err, recvErr)
	}
	return err
}

func TestArrowsLeadFromSendsToReceives(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	printed := run(t, 3, ring, "mpi_trace", path, "mpi_profile", "true")
	trace := readTrace(t, path)
	if len(trace.arrows()) != 9 || len(trace.OtherData.Notes) != 0 {
		t.Fatalf("got %+v", trace)
	}
	for _, a := range trace.arrows() {
		if took := a[1].Ts - a[0].Ts; a[1].Pid != a[0].Pid%3+1 || trace.around(a[0]) != "Send" || trace.around(a[1]) != "Recv" || took < 999 || took > 1001 {
			t.Errorf("an arrow is %+v", a)
		}
	}
	if send := trace.all("X", "Send")[0]; send.Args.Bytes != 8 || !strings.HasPrefix(send.Args.At, "profile_test.ring at profile/job_test.go:") {
		t.Errorf("a send is %+v", send)
	}
	if regions := trace.all("X", strings.ToValidUTF8(hostileName, "\ufffd")); len(regions) != 3 || regions[0].Dur != 6000 {
		t.Errorf("the regions are %+v", regions)
	}
	if strings.Contains(printed, "\x1b") || !strings.Contains(printed, `\x1b[2J\n\xff"`) {
		t.Errorf("the table is %q", printed)
	}
}

func TestPictureKeepsNamesAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.SVG")
	run(t, 3, ring, "mpi_trace", path)
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var text strings.Builder
	arrows := 0
	for decoder := xml.NewDecoder(file); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		switch token := token.(type) {
		case nil:
			t.Fatal(err)
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if token.Name.Local == "script" {
				t.Error("a name has become an element")
			}
			if slices.ContainsFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local == "marker-end" }) {
				arrows++
			}
		}
	}
	if got := text.String(); arrows != 9 || !strings.Contains(got, "<script>alert(1)</script> &") || !strings.Contains(got, "rank 2 on ") {
		t.Errorf("there are %d arrows, and the text is %q", arrows, got)
	}
}

func TestTraceSaysWhatWasDropped(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	printed := run(t, 2, func(world *mpi.Comm) (err error) {
		for range 1000 { // which make one event
			_, _, err = world.Iprobe(0, 0)
		}
		for range 100 {
			err = errors.Join(err, world.Barrier())
		}
		return err
	}, "mpi_trace", path, "mpi_trace_limit", "20", "mpi_profile", "true")
	trace := readTrace(t, path)
	const note = "182 events of ranks 0-1 were dropped."
	if polls := trace.all("X", "Iprobe"); len(polls) != 2 || polls[0].Args.Calls != 1000 || len(trace.all("X", "Barrier")) != 18 ||
		len(trace.all("i", "91 events were dropped from here on")) != 2 || !strings.HasPrefix(trace.OtherData.Notes[0], note) {
		t.Errorf("got %+v", trace)
	}
	hasLines(t, printed, `ompi-go: the trace is in .* `+note+`.*`, `Barrier `+here+` 200 .*`)
}

func TestTraceIsWholeWhileRanksHang(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	run(t, 3, func(world *mpi.Comm) error {
		if dawdle(world, 0, 1050*time.Millisecond); world.Rank() == 0 { // between two batches
			trace := readTrace(t, path)
			if len(trace.all("B", "Barrier")) != 2 || !strings.Contains(trace.OtherData.Notes[0], "before ranks 0-2 had finalized") {
				t.Errorf("meanwhile the trace is %+v", trace)
			}
		}
		return world.Barrier()
	}, "mpi_trace", path)
	if trace := readTrace(t, path); len(trace.all("E", "Barrier")) != 2 || len(trace.OtherData.Notes) != 0 {
		t.Errorf("in the end it is %+v", trace)
	}
}

func TestClocksOfHostsAreAligned(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	mpitest.Run(t, 4, func(t testing.TB, world *mpi.Comm) {
		if err := ring(world); err != nil {
			t.Fatal(err)
		}
	}, mpi.WithParam("mpi_trace", path), mpi.WithParam("btl_tcp_if_include", "lo"), func(o *core.Options) {
		o.Hosts = []int{0, 1, 1, 2}
		o.Started = func(j *core.Instance) {
			j.Recorder.SetAhead([]time.Duration{0, time.Hour, time.Hour, 2 * time.Hour}[j.Rank])
		}
	})
	arrows := readTrace(t, path).arrows()
	if len(arrows) != 12 {
		t.Errorf("there are %d arrows", len(arrows))
	}
	for _, a := range arrows {
		if max(a[0].Ts, a[1].Ts) > float64(time.Minute.Microseconds()) {
			t.Errorf("an arrow is %+v", a)
		}
	}
}
