package metrics_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
	"github.com/ompi-go/ompi-go/mpi"
	"github.com/ompi-go/ompi-go/mpi/mpiprom"
)

// page is metrics in the text format.
type page string

// sum adds up the series of a metric that have all the labels, each given as name=value.
func (p page) sum(name string, labels ...string) (total float64) {
series:
	for line := range strings.Lines(string(p)) {
		series, value, _ := strings.Cut(strings.TrimSpace(line), "} ")
		have, ok := strings.CutPrefix(strings.ReplaceAll(series, `"`, ""), name+"{")
		if !ok {
			continue
		}
		for _, label := range labels {
			if !strings.Contains(","+have+",", ","+label+",") {
				continue series
			}
		}
		number, _ := strconv.ParseFloat(value, 64)
		total += number
	}
	return total
}

func (p page) expect(t testing.TB, want int, name string, labels ...string) {
	t.Helper()
	if got := p.sum(name, labels...); got != float64(want) {
		t.Errorf("%s%v is %v, want %d", name, labels, got, want)
	}
}

// gather reads sessions as an application would.
func gather(t testing.TB, sessions ...*mpi.Session) page {
	t.Helper()
	registry := prometheus.NewPedanticRegistry()
	for _, s := range sessions {
		check(t, registry.Register(mpiprom.Collector(s)))
	}
	families, err := registry.Gather()
	check(t, err)
	var text strings.Builder
	for _, family := range families {
		_, err := expfmt.MetricFamilyToText(&text, family)
		check(t, err)
	}
	return page(text.String())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// get fetches a page from loopback. Headers are names and values in turn.
func get(url string, headers ...string) (page, error) {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	client := http.Client{Timeout: e2e.Patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s: %s", response.Status, body)
	}
	return page(body), err
}

// occupy holds a port of loopback until the test ends.
func occupy(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return int(listener.Addr().(*net.TCPAddr).AddrPort().Port())
}

func sender(t testing.TB) string { return e2e.Build(t, "./internal/metrics/testdata/sender") }

// runningJob is the sender program, when all its ranks have sent.
type runningJob struct {
	*e2e.Cmd
	stdin      io.Closer
	url        string // the first that was announced
	pids, sent []int  // by rank
}

func startJob(t testing.TB, ranks int, args ...string) *runningJob {
	t.Helper()
	j := &runningJob{Cmd: e2e.Mpirun(t, append([]string{"-n", strconv.Itoa(ranks)}, args...)...), pids: make([]int, ranks), sent: make([]int, ranks)}
	var err error
	j.stdin, err = j.StdinPipe()
	check(t, err)
	if j.Start(); strings.Contains(strings.Join(args, " "), "listen 0") {
		j.Await("/metrics\n", 1)
	}
	r := j.Await(", sent ", ranks)
	j.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/metrics`).FindString(r.Stderr)
	for _, line := range r.Lines() {
		var rank, pid, sent int
		_, err := fmt.Sscanf(line, "rank %d, process %d, sent %d", &rank, &pid, &sent)
		check(t, err)
		j.pids[rank], j.sent[rank] = pid, sent
	}
	return j
}

// scrape returns the first page for which so many ranks answered.
func (j *runningJob) scrape(t testing.TB, up int, headers ...string) (p page) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprint(up, " ranks are up"), func() bool {
		var err error
		p, err = get(j.url, headers...)
		check(t, err)
		return p.sum("ompi_rank_up") == float64(up)
	})
	return p
}

func (j *runningJob) finish(t testing.TB) {
	t.Helper()
	check(t, j.stdin.Close())
	j.Wait().OK()
}
