package pmix

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"
)

func TestALaterProgramWaitsForItsNeighbours(t *testing.T) {
	key := bundleKey(6, 1)
	c, err := dialAs(t, 2, func(s server) {
		s.greet(2, threeRanks(), 5)
		if commit := s.answer(cmdCommit, reply(statusOK)); !bytes.Contains(commit, []byte(key)) {
			t.Errorf("the commit is %q, want the key %s", commit, key)
		}
		s.answer(cmdGet, reply(statusNotFound))
		s.answer(cmdGet, values(0, encoder(nil).pair(pair{bundleKey(5, 1), value{kind: typeBytes}})))
		s.answer(cmdGet, values(0, encoder(nil).pair(pair{key, value{kind: typeBytes}})))
		s.answer(cmdFence, reply(statusOK))
		s.answer(cmdFence, reply(statusOK))

		s.answer(cmdCommit, reply(statusOK))
		s.answer(cmdFence, reply(statusOK))
		s.answer(cmdFence, reply(statusOK))
	})
	wantError(t, err)
	wantError(t, c.Fence())
	wantError(t, c.Fence())
}

func TestALaterProgramHearsOfANeighboursDeath(t *testing.T) {
	c, err := dialAs(t, 0, func(s server) {
		s.greet(0, threeRanks(), 5)
		s.answer(cmdCommit, reply(statusOK))
		s.expect(cmdGet)
		s.write(eventTag, event(statusSignaled, proc{"job", 2}))
	})
	wantError(t, err)
	wantError(t, c.Fence(), "next program: rank 2 is gone")
}

func TestTheConnectionLastsWhileTheServerAnswers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := joined(t, func(s server) {
			s.answer(cmdFinalize, nil)
			for range 100 {
				s.answer(cmdUnknown, reply(statusUnsupported))
			}
			s.expect(cmdUnknown)
		})
		wantError(t, c.Finalize())
	})
}

func TestFinalizeEndsThoughTheServerAnswersForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := joined(t, func(s server) {
			for tag, _, err := readFrame(s.socket); err == nil; tag, _, err = readFrame(s.socket) {
				s.write(tag, reply(statusUnsupported))
			}
		})
		start := time.Now()
		if wantError(t, c.Finalize()); time.Since(start) != lingerLimit {
			t.Errorf("Finalize took %v", time.Since(start))
		}
	})
}
