package place

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func host(name string, slots, most int) Host { return Host{Name: name, Slots: slots, MaxSlots: most} }

var hostfiles = map[string][]Host{
	"a slots=2 max_slots=4 # big\n\n# none\nb\n":    {host("a", 2, 4), host("b", 0, 0)},
	"\uFEFFa:2\r\nb:3\r\n":                          {host("a", 2, 0), host("b", 3, 0)},
	"a:2 # old Mac\rb:3\r":                          {host("a", 2, 0), host("b", 3, 0)},
	"\uFEFFa:2\n\uFEFFb:3 # two files, joined":      {host("a", 2, 0), host("b", 3, 0)},
	"\xff\xfea\x00:\x002\x00\r\x00\n\x00":           {host("a", 2, 0)},
	"a\nb\na\na slots = 2":                          {host("a", 4, 0), host("b", 0, 0)},
	"a max-slots=3\nb:2 user=ana\nbo@c cpu=5":       {host("a", 3, 3), host("ana@b", 2, 0), host("bo@c", 5, 0)},
	"fd00::2\n[fd00::3]:2\n10.0.0.1:3\n[::1]":       {host("fd00::2", 0, 0), host("fd00::3", 2, 0), host("10.0.0.1", 3, 0), host("::1", 0, 0)},
	"a slots-max=4 count=2 user-name=ana port=2222": {{"ana@a", 2, 4, 2222}},
	"head slots=0\na 4 // four\n/* b\nc */ d":       {host("a", 4, 0), host("d", 0, 0)},
	"a:2,\nb:3,\n":                                  {host("a", 2, 0), host("b", 3, 0)},
	"a slots=2 big\n^b\nb\nana@c\n^c":               {host("a", 2, 0)},
	"rank 0=a slot=0\nrank 1=a slot=1:0":            {host("a", 2, 0)},
	"a:2 binding=user:0,1 ifhn=a-ib":                {host("a", 2, 0)},
}

var badHostfiles = map[string]string{
	"# empty":                "f names no host",
	"a\nb slots=two":         `f:2: slots: "two" is not a number`,
	"/*\n*/\na max_slots=0":  `f:3: max_slots: "0" is not a number from 1`,
	"a:99999999999999999999": "not a number from 1",
	"a:":                     "not a number",
	"a\n^a":                  "f names no host",
	"a slots=":               "unexpected",
	"a slot=2":               `unknown option "slot"`,
	"a:2 slots=3":            "given twice",
	"a slots=3 max_slots=2":  "more than max_slots",
	"-oProxyCommand":         "not a host name",
	"a user=-o":              "not a host name",
	"a;b":                    "not a host name",
	"node[1-4]":              "not a host name",
	"[a]:2":                  "not [ADDRESS]",
	"a\nb\x00":               "f:2: a NUL byte",
}

func fileOf(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHostfiles(t *testing.T) {
	for text, want := range hostfiles {
		if got, err := ReadFile(fileOf(t, text)); err != nil || !slices.Equal(Merge(got.Lines), want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range badHostfiles {
		if got, err := ReadFile(fileOf(t, text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
	if _, err := ReadFile("/dev/zero"); !strings.Contains(fmt.Sprint(err), "at most 4 MiB") {
		t.Errorf("an endless file: %v", err)
	}
	for text, want := range map[string]string{"a ifhn=x\nb ifhn=y\n": "f:1: ifhn= has no effect", "a\nb c\nd e\n": `f:2: "c" is ignored`} {
		if got, _ := ReadFile(fileOf(t, text)); len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], want) {
			t.Errorf("%q: the warnings are %q", text, got.Warnings)
		}
	}
}

func FuzzHostfile(f *testing.F) {
	for text := range hostfiles {
		f.Add(text)
	}
	for text := range badHostfiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := newHostfile()
		_ = parseLines("hostfile", "f", []byte(text), file.addLine)
		fromList, _ := ParseList(text)
		for _, h := range append(Merge(file.Lines), fromList...) {
			if h.Name == "" || h.Name[0] == '-' || strings.ContainsAny(h.Name, " \n'\"$;`") || h.Slots < uncounted || h.MaxSlots != 0 && h.Slots > h.MaxSlots {
				t.Errorf("accepted %+v", h)
			}
		}
	})
}

func listOf(t *testing.T, text string) []Host {
	t.Helper()
	if text == "" {
		return nil
	}
	hosts, err := ParseList(text)
	if err != nil {
		t.Fatal(err)
	}
	return hosts
}

func TestChoose(t *testing.T) {
	t.Setenv("USER", "bo")
	batch := Pool{Hosts: listOf(t, "n1.site:4,n2.site:3,n3:2"), Batch: true, Here: "n1.site"}
	for _, c := range []struct {
		pool             Pool
		list, file, want string
	}{
		{Pool{}, "", "", "localhost:0"},
		{Pool{}, "a,b:2,a,", "", "a:2 b:2"},
		{Pool{}, "127.0.0.1,localhost:2", "", "localhost:3"},
		{Pool{}, "b,c:2", "a:4,ana@b:4,c:4", "ana@b:4 c:2"},
		{Pool{}, "a:*,b:auto,c", "", "a:0 b:0 c:1"},
		{Pool{}, "bo@localhost:2,ana@localhost", "", "localhost:2 ana@localhost:1"},
		{batch, "n3:*", "", "n3:2"},
		{Pool{}, "d", "a:4", "--host names d, which the hostfile does not"},
		{Pool{}, "+n1", "a:4,b:3", "b:3"},
		{Pool{Hosts: listOf(t, "a.x:4,b:3")}, "b,a", "", "b:3 a:1"},
		{batch, "", "", "localhost:4 n2.site:3 n3:2"},
		{batch, "n3.site,n2:1,localhost", "", "n3:2 n2.site:1 localhost:4"},
		{batch, "", "n2,n3,n3,n3", "n2.site:3 n3:3"},
		{batch, "n2.elsewhere,n3", "", "n2.elsewhere:1 n3:2 outside: n2.elsewhere"},
		{batch, "+n2,+n0", "", "n3:2 localhost:4"},
		{batch, "+n3", "", "there is no host +n3: they count from +n0, and there are 3 to choose from"},
	} {
		hosts, err := c.pool.Choose(listOf(t, c.list), listOf(t, c.file))
		var words []string
		for _, h := range hosts {
			words = append(words, fmt.Sprint(h.Name, ":", h.Slots))
		}
		if outside := c.pool.Outside(hosts); outside != nil {
			words = append(words, "outside:", SomeOf(outside))
		}
		if err != nil {
			words = []string{err.Error()}
		}
		if got := strings.Join(words, " "); got != c.want {
			t.Errorf("%q and %q in %v: got %s, want %s", c.list, c.file, c.pool.Hosts, got, c.want)
		}
	}
}
