package metrics_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestLauncherServesRanksOnAllHosts(t *testing.T) {
	j := startJob(t, 3, "--metrics-listen", "0", "--host", "localhost,a,b",
		"--mca", "plm_rsh_agent", "../../cmd/mpirun-go/testdata/fakessh", "--mca", "btl_tcp_if_include", "127.0.0.0/8", sender(t))
	p := j.scrape(t, 3)
	for rank, sent := range j.sent {
		p.expect(t, sent, "ompi_btl_sent_bytes_total", "btl=tcp", fmt.Sprint("rank=", rank))
		p.expect(t, sent, "ompi_btl_received_bytes_total", fmt.Sprint("rank=", (rank+1)%3))
	}
	j.finish(t)
}

func TestStoppedRankDoesNotHangAScrape(t *testing.T) {
	j := startJob(t, 3, "--metrics-listen", "0", sender(t))
	j.scrape(t, 3)
	check(t, syscall.Kill(j.pids[1], syscall.SIGSTOP))
	p := j.scrape(t, 2, "X-Prometheus-Scrape-Timeout-Seconds", "1")
	p.expect(t, 0, "ompi_rank_up", "rank=1")
	host, err := os.Hostname()
	check(t, err)
	p.expect(t, 1, "ompi_rank_info", "rank=1", "host="+host, fmt.Sprint("pid=", j.pids[1]))
	p.expect(t, j.sent[1], "ompi_btl_sent_bytes_total", "rank=1")
	check(t, syscall.Kill(j.pids[1], syscall.SIGCONT))
	j.scrape(t, 3)
	j.finish(t)
}

func TestJobThatOutlivesARank(t *testing.T) {
	j := startJob(t, 2, "--metrics-listen", "0", "--enable-recovery", sender(t))
	j.scrape(t, 2)
	check(t, syscall.Kill(j.pids[1], syscall.SIGKILL))
	p := j.scrape(t, 1)
	p.expect(t, 1, "ompi_rank_up", "rank=0")
	p.expect(t, j.sent[1], "ompi_pml_sent_bytes_total", "rank=1")
}

func TestRanksThatNeverJoinAreDown(t *testing.T) {
	j := startJob(t, 1, "--metrics-listen", "0", "sh", "-c", `echo "rank 0, process $$, sent 0"; cat`)
	if p := j.scrape(t, 0); !strings.Contains(string(p), `ompi_rank_up{rank="0"} 0`) {
		t.Errorf("the page is\n%s", p)
	}
	j.finish(t)
}

func TestNamesAreThoseOfTheManualAndPassPromlint(t *testing.T) {
	j := startJob(t, 2, "--metrics-listen", "0", "--mca", "pml_monitoring_enable", "1", "--mca", "pml_monitoring_enable_output", "0", sender(t), "all")
	p := j.scrape(t, 2)
	j.finish(t)
	p.expect(t, j.sent[0], "ompi_pml_monitoring_sent_bytes_total", "rank=0", "peer=1")
	if problems, err := promlint.New(strings.NewReader(string(p))).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("promlint: %v, %v", problems, err)
	}

	// Each is a name and its labels.
	collect := func(text, pattern, labelPattern string, always ...string) (all []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			labels := slices.Clone(always)
			for _, label := range regexp.MustCompile(labelPattern).FindAllStringSubmatch(match[2], -1) {
				labels = append(labels, label[1])
			}
			slices.Sort(labels)
			all = append(all, fmt.Sprint(match[1], labels))
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	manual, err := os.ReadFile("../../docs/metrics.md")
	check(t, err)
	documented := collect(string(manual), "(?m)^\\| `(ompi_\\w+)` \\|([^|]*)\\|", "`(\\w+)`", "rank")
	if served := collect(string(p), `(?m)^(\w+)(.*)$`, `(\w+)="`); !slices.Equal(served, documented) {
		t.Errorf("served:\n%q\ndocumented:\n%q", served, documented)
	}
}

func TestEachRankServesItsOwn(t *testing.T) {
	j := startJob(t, 2, "--mca", "metrics_listen", "0", sender(t))
	announced := j.Await("/metrics\n", 2).Stderr
	for rank, sent := range j.sent {
		url := regexp.MustCompile(fmt.Sprintf(`rank %d serves its metrics at (\S+)`, rank)).FindStringSubmatch(announced)[1]
		p, err := get(url)
		check(t, err)
		p.expect(t, sent, "ompi_btl_sent_bytes_total")
		p.expect(t, sent, "ompi_pml_sent_bytes_total", fmt.Sprint("rank=", rank))
	}
	j.finish(t)
}

func TestFilesAtExit(t *testing.T) {
	read := func(dir string, rank int) page {
		text, err := os.ReadFile(filepath.Join(dir, fmt.Sprintf("rank-%d.prom", rank)))
		check(t, err)
		return page(text)
	}
	dir := filepath.Join(t.TempDir(), "new", "folder")
	e2e.Mpirun(t, "-n", "2", "--mca", "metrics_dir", dir, sender(t)).Run().OK()
	for rank := range 2 {
		read(dir, rank).expect(t, 8+1000+3<<20+2*rank, "ompi_pml_sent_bytes_total", fmt.Sprint("rank=", rank))
	}
	dir = t.TempDir()
	e2e.Mpirun(t, "-n", "2", "--mca", "metrics_dir", dir, sender(t), "fail").Run().Exits(1, "invalid rank")
	read(dir, 0).expect(t, 1, "ompi_errors_total", "class=invalid_rank")
}

func TestBadSettingsStopTheJob(t *testing.T) {
	port := occupy(t)
	taken := strconv.Itoa(port)
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"--metrics-listen", "localhost"}, 2, "want PORT or HOST:PORT"},
		{[]string{"--mca", "metrics_listen", "70000"}, 1, "want PORT or HOST:PORT"},
		{[]string{"--metrics-listen", taken}, 1, "--metrics-listen: listen tcp 127.0.0.1:" + taken},
		{[]string{"--mca", "metrics_listen", ":" + taken}, 1, "metrics_listen needs a free port for each rank of the host: listen tcp 127.0.0.1:" + taken},
		{[]string{"--mca", "metrics_dir", "job_test.go/below"}, 1, "metrics_dir must name a folder"},
	} {
		e2e.Mpirun(t, append(c.args, "-n", "1", sender(t))...).Run().Exits(c.code, c.want).Prints()
	}
}
