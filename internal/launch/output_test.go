package launch

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ompi-go/ompi-go/internal/launch/node"
	"github.com/ompi-go/ompi-go/internal/launch/plm"
)

func TestUnfinishedLines(t *testing.T) {
	long := strings.Repeat("x", maxLine+1)
	for name, c := range map[string]struct {
		terminal, tag bool
		writes        []string // a rank's digit and its text, a second apart; no text is the end
		want          string
	}{
		"a file waits":       {false, false, []string{"0a", "1b\n", "0c\nd", "0"}, "b\nac\nd"},
		"a terminal prompts": {true, false, []string{"0name? "}, "name? "},
		"a prompt is ended":  {true, false, []string{"0a", "0b", "1c\n", "0d\n"}, "ab\nc\nd\n"},
		"one tag a line":     {true, true, []string{"0a", "0b\nc\n"}, "[1,0]<stdout>: ab\n[1,0]<stdout>: c\n"},
		"memory is bounded":  {false, false, []string{"0" + long}, long},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			to := &sink{w: &out, terminal: c.terminal}
			p := &printer{stdout: to, stderr: to, options: plm.Output{Tag: c.tag}}
			p.streams.Store(new([]*stream))
			p.expect(1, []string{"a", "a"})
			for _, w := range c.writes {
				if err := p.print(node.Event{Kind: node.Stdout, Rank: int(w[0] - '0'), Data: []byte(w[1:])}); err != nil {
					t.Fatal(err)
				}
				time.Sleep(time.Second)
			}
			to.mu.Lock()
			defer to.mu.Unlock()
			if out.String() != c.want {
				t.Errorf("%s: got %.80q, want %.80q", name, out.String(), c.want)
			}
		})
	}
}
