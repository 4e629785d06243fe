package pmix

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	const usual = "PMIX_RANK=3 PMIX_NAMESPACE=job PMIX_VERSION=9.1 PMIX_SERVER_URI41=d.0;tcp4://127.0.0.1:5 PMIX_GDS_MODULE=shmem2,hash "
	for change, want := range map[string]string{
		"":                                   "127.0.0.1:5",
		"PMIX_SECURITY_MODE=munge,native":    "127.0.0.1:5",
		"PMIX_SERVER_URI41=d.0;tcp6://::1:5": "[::1]:5",
		"PMIX_SERVER_URI41=d;tcp6://[::1]:5": "[::1]:5",
		"PMIX_RANK=-1":                       "not a number",
		"PMIX_NAMESPACE=":                    "not PMIX_NAMESPACE",
		"PMIX_SERVER_URI41=":                 "PMIx 9.1, since PMIX_SERVER_URI41 is not set",
		"PMIX_SERVER_URI41=d.0:/tmp/socket":  "not NAME;tcp4://ADDRESS:PORT",
		"PMIX_SERVER_URI41=d.0;tcp4://:5":    "not NAME;tcp4://ADDRESS:PORT",
		"PMIX_SECURITY_MODE=munge":           `"munge", without native`,
		"PMIX_GDS_MODULE=ds21":               "without hash",
		"PMIX_BFROP_BUFFER_TYPE=PMIX_BFROP_BUFFER_FULLY_DESC": "without PMIX_BFROP_BUFFER_NON_DESC",
	} {
		s, err := Find(strings.Fields(usual + change))
		if err == nil && s.address != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want %q", change, s.address, err, want)
		}
	}
}

func TestStartsThatFail(t *testing.T) {
	for want, script := range map[string]func(server){
		"it has refused this process: the user or group": func(s server) { s.accept(-12) },
		`if it knows no rank 1 of job "job"`:             func(s server) { _ = s.socket.Close() },
		"lost the connection": func(s server) {
			s.accept(statusOK)
			s.expect(cmdJobData)
			_, _ = s.socket.Write(s.frame(firstTag, threeRanks())[:headerSize+5])
			_ = s.socket.Close()
		},
		"the news of deaths: out of memory": func(s server) {
			s.accept(statusOK)
			s.answer(cmdJobData, threeRanks())
			s.answer(cmdGet, reply(statusNotFound))
			s.answer(cmdRegisterEvents, reply(-32))
		},
	} {
		_, err := dialAs(t, 1, script)
		wantError(t, err, want)
	}
	t.Run("silence", func(t *testing.T) {
		ours, _ := net.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := join(ctx, ours, testSelf)
		wantError(t, err, "not answered in time")
	})
}

func TestNoCallWaitsForAnother(t *testing.T) {
	inFence, fenced := make(chan struct{}), make(chan error)
	c := joined(t, func(s server) {
		s.answer(cmdCommit, reply(statusOK))
		fence, _ := s.expect(cmdFence)
		close(inFence)
		s.answer(cmdLookup, reply(statusNotFound))
		if abort := s.answer(cmdAbort, reply(statusOK)); !bytes.HasPrefix(abort, []byte{2, 14}) {
			t.Errorf("the abort is %q, want code 7", abort)
		}
		s.write(fence, reply(-52))
	})
	go func() { fenced <- c.Fence() }()
	<-inFence
	_, _, err := c.Lookup("service")
	c.Abort(7)
	wantError(t, err)
	wantError(t, <-fenced, "a process has ended")
}

type watcher chan string

func (w watcher) RankDied(rank int, cause error) { w <- fmt.Sprint(rank, " ", cause) }
func (w watcher) LauncherLost(cause error)       { w <- cause.Error() }

func TestNews(t *testing.T) {
	watching := make(chan struct{})
	c := joined(t, func(s server) {
		s.answer(cmdCommit, reply(statusOK))
		s.expect(cmdFence)
		s.write(eventTag, event(statusSignaled, proc{"another job", 0}))
		s.write(eventTag, event(-999, proc{"job", 0}))
		s.write(eventTag, event(statusSignaled, proc{"job", 0})[:12])
		s.write(eventTag, event(statusSignaled, proc{"job", 2}))
		<-watching
		s.write(eventTag, event(statusNoFinalize, proc{"job", 0}))
		_ = s.socket.Close()
	})
	wantError(t, c.Fence(), "rank 2 is gone: it was killed by a signal")
	news := make(watcher, 9)
	c.Watch(news)
	close(watching)
	for _, want := range []string{"2 it was killed by a signal", "0 it has exited without finalizing", "lost the connection to the launcher: EOF"} {
		if got := <-news; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func port(text string) encoder {
	return reply(statusOK).field(1).length(1).field(1).proc(testSelf).text("key").value(textValue(text))
}

func TestNames(t *testing.T) {
	c := joined(t, func(s server) {
		for _, winner := range []string{"mine", "another's"} {
			s.answer(cmdLookup, reply(statusNotFound))
			s.answer(cmdPublish, reply(statusOK))
			s.answer(cmdLookup, port(winner))
		}
		s.answer(cmdUnpublish, reply(statusOK))
		s.answer(cmdLookup, port("another's"))
		s.answer(cmdLookup, port("cut")[:14])
		s.answer(cmdLookup, reply(statusUnsupported))
	})
	for i, want := range []bool{false, true, true} {
		if refused, err := c.Publish("service", "mine"); refused != want || err != nil {
			t.Errorf("attempt %d: got %v, %v", i, refused, err)
		}
	}
	_, _, err := c.Lookup("service")
	wantError(t, err, "cannot read the reply")
	if _, err := c.Publish("service", "mine"); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestSpawn(t *testing.T) {
	t.Setenv("OMPI_MCA_btl", "tcp")
	t.Setenv("OMPI_MCA_ess_base_vpid", "1")
	ctx, cancel := context.WithCancel(t.Context())
	c := joined(t, func(s server) {
		sent := string(s.answer(cmdSpawn, reply(-190)))
		if !strings.Contains(sent, "OMPI_MCA_btl=tcp") || !strings.Contains(sent, parentVariable+"=port") || strings.Contains(sent, "vpid") {
			t.Errorf("the request is %q", sent)
		}
		tag, _ := s.expect(cmdSpawn)
		s.write(eventTag, event(statusJobEnded, proc{"early", rankAll}))
		s.write(tag, reply(statusOK).field(1).text("early"))

		s.answer(cmdSpawn, reply(statusOK).field(1).text("late"))
		s.write(eventTag, event(statusJobEnded, proc{"early", rankAll}))
		s.write(eventTag, event(statusJobEnded, proc{"late", rankAll}))

		s.expect(cmdSpawn)
		cancel()
	})
	spawn := func(args ...string) error { return c.Spawn(ctx, []Program{{Args: args, Ranks: 1}}, "port") }
	wantError(t, spawn("a", "b\x00"), "zero byte")
	wantError(t, spawn("a"), "the program was not found")
	wantError(t, spawn("a"), "the job early has ended")
	wantError(t, spawn("a"), "the job late has ended")
	wantError(t, spawn("a"), "context canceled")
}
