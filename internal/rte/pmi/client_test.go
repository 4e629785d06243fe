package pmi

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A testJob has a client for each rank. It holds their requests to the narrowest limits of Slurm and Hydra.
type testJob struct {
	*launcher
	mu       sync.Mutex
	requests []int // how many each rank has made
}

func startJob(t *testing.T, nodes ...int) (*testJob, []*Client) {
	t.Helper()
	ends := make([]net.Conn, len(nodes))
	job := &testJob{requests: make([]int, len(nodes))}
	job.launcher = newLauncher(strings.Repeat("n", 255), nodes, func(rank int, line string) { _, _ = io.WriteString(ends[rank], line) })
	var clients []*Client
	for rank := range nodes {
		var conn net.Conn
		conn, ends[rank] = net.Pipe()
		t.Cleanup(func() { _ = conn.Close() })
		go func() {
			lines := NewLineReader(ends[rank])
			for line, err := lines.Next(MaxLine); err == nil; line, err = lines.Next(MaxLine) {
				m, _ := parseMessage(line)
				if len(line) >= maxRequest || strings.Contains(line, `\`) || strings.Count(line, " ") != len(m)-1 ||
					len(m["key"]) > maxKey || m["cmd"] == "put" && m["value"] == "" {
					t.Errorf("some server would misread %q", line)
				}
				job.mu.Lock()
				job.requests[rank]++
				if err := job.handle(rank, line); err != nil {
					t.Error(err)
				}
				job.mu.Unlock()
			}
		}()
		c := newClient(conn)
		c.rank, c.size = rank, len(nodes)
		if err := c.handshake(); err != nil {
			t.Fatal(err)
		}
		clients = append(clients, c)
	}
	job.mu.Lock()
	defer job.mu.Unlock()
	clear(job.requests)
	return job, clients
}

// set gives a key its value on every host, as a launcher does before the job starts.
func (j *testJob) set(key, value string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, server := range j.servers {
		server.store.own[key] = value
	}
}

func TestAnyValueUnderAnyKey(t *testing.T) {
	_, c := startJob(t, 0, 0)
	used := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z.+1]{0,70}`)).Filter(func(k string) bool { return !used[k] }).Draw(t, "key")
		value := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "value"), rapid.IntRange(0, 300).Draw(t, "times"))
		if _, found, err := c[1].Get(key); found || err != nil {
			t.Fatalf("before Put: found %v, %v", found, err)
		}
		used[key] = true
		if err := c[0].Put(key, value); err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for _, reader := range []*Client{c[0], c[1], c[1]} {
			readers.Go(func() {
				if got, found, err := reader.Get(key); !found || err != nil || !bytes.Equal(got, value) {
					t.Errorf("rank %d got %d of %d bytes, %v, %v", reader.Rank(), len(got), len(value), found, err)
				}
			})
		}
		readers.Wait()
		if c[0].Put(key, value) == nil {
			t.Fatal("a key was put twice")
		}
	})
}

func TestDamagedValuesAreErrors(t *testing.T) {
	server, c := startJob(t, 0)
	for _, text := range []string{"foreign", "3:!!!!", "1:AAAA", "999999999999:AAAA", "-1:"} {
		server.set("k", text)
		if value, found, err := c[0].Get("k"); err == nil {
			t.Errorf("%q was read as %q, %v", text, value, found)
		}
	}
}

func TestNodesComeFromHostNamesWhenTheMappingIsUnknown(t *testing.T) {
	server, clients := startJob(t, 0, 1, 2)
	server.set(mappingKey, "(matrix,1)")
	var ranks sync.WaitGroup
	for _, c := range clients {
		ranks.Go(func() {
			if nodes, err := c.Nodes(); err != nil || !slices.Equal(nodes, []int{0, 0, 0}) {
				t.Errorf("got %v, %v; want one node", nodes, err)
			}
		})
	}
	ranks.Wait()
}

func TestCallsAfterFinalizeFail(t *testing.T) {
	_, c := startJob(t, 0)
	if err := c[0].Finalize(); err != nil {
		t.Fatal(err)
	}
	if err := c[0].Fence(); err == nil || !strings.Contains(err.Error(), "finalized") {
		t.Errorf("got %v", err)
	}
}

// A script plays a server's side from a recording.
type script struct{ io.Reader }

func (script) Write(p []byte) (int, error) { return len(p), nil }
func (script) Close() error                { return nil }

const slurmGreeting = "cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=1\n" +
	"cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024\ncmd=my_kvsname rc=0 kvsname=1.0\n"

func TestBadServers(t *testing.T) {
	for replies, want := range map[string]string{
		"":                             "lost the connection",
		"hello\n":                      `answered "hello"`,
		"cmd=response_to_init rc=-1\n": "refused",
		strings.Repeat("x", MaxLine):   "longer than",
		strings.Replace(slurmGreeting, "1024", "8", 1):    "too small",
		strings.Replace(slurmGreeting, "1024", "many", 1): "not a number",
	} {
		if err := newClient(script{strings.NewReader(replies)}).handshake(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.60q: got %v, want %q", replies, err, want)
		}
	}
}

func FuzzClient(f *testing.F) {
	f.Add(slurmGreeting + "cmd=get_result rc=0 value=(vector,(0,2,2))\ncmd=get_result value=4:AAA\ncmd=get_result value=AAA\n")
	f.Add(slurmGreeting + "cmd=get_result rc=-1 msg=not found value=unknown\ncmd=put_result\ncmd=barrier_out\n")
	f.Fuzz(func(t *testing.T, replies string) {
		c := newClient(script{strings.NewReader(replies)})
		c.size = 4
		if c.handshake() != nil {
			return
		}
		if nodes, err := c.Nodes(); err == nil && (len(nodes) != 4 || nodes[0] != 0) {
			t.Errorf("nodes %v", nodes)
		}
		if value, _, _ := c.Get("key"); len(value) > len(replies) {
			t.Errorf("%d bytes of replies became a value of %d", len(replies), len(value))
		}
	})
}
