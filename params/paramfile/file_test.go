package paramfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func spell(entries []Entry) string {
	words := make([]string, len(entries))
	for i, e := range entries {
		words[i] = fmt.Sprintf("%d:%s%s=%s", e.Line, [...]string{"", "set ", "forward "}[e.Kind], e.Name, e.Value)
	}
	return strings.Join(words, " | ")
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var readable = []struct{ name, text, want string }{
	{"empty.conf", "", ""},
	{"blanks.conf", " \ta\t=\u00a0x = y  z \n\n b=2", "1:a=x = y  z | 3:b=2"},
	{"line-ends.conf", "a=1\r\n\r\nb=2\rc=3\n", "1:a=1 | 3:b=2 | 4:c=3"},
	{"joined.conf", "\ufeffa=1\n\ufeffb=2\n", "1:a=1 | 2:b=2"},
	{"utf16le.conf", utf16(unicode.LittleEndian, "# é\r\na = 1\r\n"), "2:a=1"},
	{"utf16be.conf", utf16(unicode.BigEndian, "a = é\n"), "1:a=é"},
	{"latin1.conf", "# r\xe9seau\na=1", "2:a=1"},
	{"comments.conf", "# a=0\n // a=0\n/* a=0\n*/ a=1 # x\nb=2 // x\nc=3 /* x\nx */ d=4\n# e=5", "4:a=1 | 5:b=2 | 6:c=3 | 7:d=4"},
	{"not-comments.conf", "a=x#1\nb = http://h/p\nc = //h/share\nd = /tmp/*/x\ne = '# x'", "1:a=x#1 | 2:b=http://h/p | 3:c=//h/share | 4:d=/tmp/*/x | 5:e=# x"},
	{"no-value.conf", "a =\nb = # x\nc = \"\"\nd = // x", "1:a= | 2:b= | 3:c= | 4:d="},
	{"quotes.conf", "a = \" x \" # y\nb = 'x', \"y\", z\nc = “x”\nd = it's", "1:a= x  | 2:b=x,y,z | 3:c=x | 4:d=it's"},
	{"shell.conf", "export OMPI_MCA_a=\"x\"\nexport = 1", "1:OMPI_MCA_a=x | 2:export=1"},
	{"options.conf", "\n-x A=b -mca a -1 --mca b \"x y\" --gmca c '' -x P # x", "2:set A=b | 2:a=-1 | 2:b=x y | 2:c= | 2:forward P="},
	{"option-lists.conf", "--mca a x, y -x V=\"1 2\" \\\n--MCA b ^x,\n", "1:a=x,y | 1:set V=1 2 | 2:b=^x,"},
	{"a.toml", "btl = ['self', 'tcp']\n\n[btl_tcp]\nlinks = 2\neager.limit = 1e3\n[empty]\n[coll.tuned]\non = true", "1:btl=self,tcp | 4:btl_tcp_links=2 | 5:btl_tcp_eager_limit=1000 | 8:coll_tuned_on=true"},
	{"inline.TOML", utf16(unicode.LittleEndian, "# x\r\npml = { ob1 = { priority = 5 } }\r\n"), "2:pml_ob1_priority=5"},
	{"a.yaml", "---\nz: ^tcp\nbtl:\n  tcp:\n    if_include: [eth0, eth1]\n    if_exclude:\n    limit: 1.5m\n---\n", "2:z=^tcp | 5:btl_tcp_if_include=eth0,eth1 | 6:btl_tcp_if_exclude= | 7:btl_tcp_limit=1.5m"},
	{"comments.yml", "# nothing\n", ""},
}

func TestReadable(t *testing.T) {
	for _, c := range readable {
		entries, err := Parse(c.name, []byte(c.text))
		if got := spell(entries); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

var refused = []struct{ name, text, want string }{
	{"a.conf", "a=1\npml ob1", `a.conf:2: cannot read "pml ob1": a line is NAME = VALUE`},
	{"a.conf", "[btl]\n= 1\nok=1\npml: ob1", "a.conf:4: cannot read"},
	{"a.conf", "\n/* x\na=1\n", "a.conf:2: this /* comment is never closed"},
	{"a.conf", "a=1 /* x\nb=1\n", "a.conf:1: this /* comment is never closed"},
	{"a.conf", "a = \"x\nb = y\"", `a.conf:1: a: the closing " is missing`},
	{"a.conf", "a = \"x\" y", `a.conf:1: a: "y" follows the value`},
	{"a.conf", "a = x /* c */ y", `a.conf:1: a: "y" follows the value`},
	{"a.conf", "--mca a\nb=1", "a.conf:1: --mca a needs a value"},
	{"a.conf", "--mca a --mca b 1", "a.conf:1: --mca a needs a value"},
	{"a.conf", "--mca a # x", "a.conf:1: --mca a needs a value"},
	{"a.conf", "--mca a=1", `a.conf:1: "a=1" is not a parameter's name`},
	{"a.conf", "--mca a x y", `a.conf:1: "y" follows the value of --mca`},
	{"a.conf", "-x", "a.conf:1: -x needs VARIABLE"},
	{"a.conf", "-x =1", `a.conf:1: "" is not a variable's name`},
	{"a.conf", "--bind-to core", `a.conf:1: unknown option "--bind-to"`},
	{"a.conf", "a=1\nb\x00=\x001\x00", "a.conf:2: a NUL byte"},
	{"a.toml", "a = 1\nb = 64k", "a.toml:2: "},
	{"a.toml", "a = 1\n\na = 2\nb = 3", "a.toml:3: "},
	{"a.toml", "a = 1\nb = [{c = 1}]", `a.toml:2: "b" must be`},
	{"a.yaml", "a: 1\na: 2", "a.yaml:2: "},
	{"a.yaml", "a: 1\nb: [1\n", "a.yaml:"},
	{"a.yaml", "\na = 1\n", "a.yaml:2: "},
	{"a.yaml", "a: 1\n---\nb: 2", "a.yaml:2: a second YAML document"},
}

func TestRefused(t *testing.T) {
	for _, c := range refused {
		if entries, err := Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want an error with %q", c.text, spell(entries), err, c.want)
		}
	}
}

func TestErrorsAreBounded(t *testing.T) {
	_, err := Parse("a.conf", []byte(strings.Repeat(strings.Repeat("?", 500)+"\n", 500)))
	if err == nil || strings.Count(err.Error(), "a.conf:") != maxErrors || len(err.Error()) > 200*maxErrors {
		t.Errorf("got %.3000v", err)
	}
}

func TestSizeLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.conf")
	for size, want := range map[int]string{MaxSize: "<nil>", MaxSize + 1: "big.conf: a parameter file may hold at most 1 MiB"} {
		if err := os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%d bytes: got %v, want %s", size, err, want)
		}
	}
}

// FuzzParse checks that any input gives an error with its place, or entries
// that read back the same when they are written out.
func FuzzParse(f *testing.F) {
	formats := []string{".conf", ".toml", ".yaml"}
	for _, c := range slices.Concat(readable, refused) {
		f.Add(uint(max(0, slices.Index(formats, filepath.Ext(c.name)))), []byte(c.text))
	}
	place := regexp.MustCompile(`^f\.[a-z]+:[1-9]\d*: `)
	f.Fuzz(func(t *testing.T, format uint, data []byte) {
		entries, err := Parse("f"+formats[format%3], data[:min(len(data), MaxSize)])
		if err != nil {
			if !place.MatchString(err.Error()) {
				t.Fatalf("the error names no file and line: %v", err)
			}
			return
		}
		line := 1
		for _, e := range entries {
			if e.Line < line || !ValidName(e.Name) {
				t.Fatalf("bad entry %+v after line %d", e, line)
			}
			line = e.Line
			if e.Kind != Parameter || strings.ContainsAny(e.Value, "\"\r\n\x00") {
				continue
			}
			again, err := Parse("f.conf", []byte(e.Name+` = "`+e.Value+`" # again`))
			if want := (Entry{Name: e.Name, Value: e.Value, Line: 1}); err != nil || !slices.Equal(again, []Entry{want}) {
				t.Fatalf("%+v read back as %+v, %v", e, again, err)
			}
		}
	})
}
