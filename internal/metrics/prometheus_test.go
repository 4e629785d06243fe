//go:build cluster

package metrics_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/ompi-go/ompi-go/internal/testing/e2e"
)

func TestPrometheusReturnsTheBytesThatWereSent(t *testing.T) {
	program := e2e.Need(t, "prometheus")
	const ranks = 4
	j := startJob(t, ranks, "--metrics-listen", "0", sender(t))
	target, err := url.Parse(j.url)
	check(t, err)

	dir := t.TempDir()
	config := filepath.Join(dir, "prometheus.yml")
	check(t, os.WriteFile(config, fmt.Appendf(nil,
		"scrape_configs: [{job_name: sender, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]\n", target.Host), 0o600))
	server := e2e.Command(t, program, "--config.file", config, "--storage.tsdb.path", filepath.Join(dir, "data"),
		"--web.listen-address", "127.0.0.1:0").Start()
	server.Await("Server is ready", 1)
	address := regexp.MustCompile(`"Listening on" address=(127\.0\.0\.1:\d+)`).FindStringSubmatch(server.Await("TLS is disabled", 1).Stderr)
	if address == nil {
		t.Fatal("Prometheus did not log its address")
	}

	query := func(expression string) string {
		text, err := get("http://" + address[1] + "/api/v1/query?query=" + url.QueryEscape(expression))
		check(t, err)
		var answer struct {
			Data struct {
				Result []struct{ Value [2]json.Number }
			}
		}
		check(t, json.Unmarshal([]byte(text), &answer))
		if len(answer.Data.Result) != 1 {
			return ""
		}
		return answer.Data.Result[0].Value[1].String()
	}
	e2e.Eventually(t, "Prometheus has scraped all ranks", func() bool { return query("sum(ompi_rank_up)") == strconv.Itoa(ranks) })
	total := 0
	for _, sent := range j.sent {
		total += sent
	}
	for expression, want := range map[string]int{
		"sum(ompi_btl_sent_bytes_total)":           total,
		"sum(ompi_btl_received_bytes_total)":       total,
		`sum(ompi_pml_sent_bytes_total{rank="2"})`: j.sent[2],

		fmt.Sprintf(`sum by (host) (ompi_btl_sent_bytes_total * on (job, instance, rank) group_left (host, pid) ompi_rank_info{pid="%d"})`, j.pids[3]): j.sent[3],

		"count(ompi_rank_info and on (job, instance, rank) ompi_rank_up == 1)": ranks,
	} {
		if got := query(expression); got != strconv.Itoa(want) {
			t.Errorf("%s is %q, want %d", expression, got, want)
		}
	}
	j.finish(t)
}
