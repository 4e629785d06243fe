package pmix

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestIntegers(t *testing.T) {
	for wire, want := range map[string]uint64{
		"\x00": 0, "\x7f": 127, "\x80\x01": 128, "\xfe\xff\xff\xff\x0f": uint64(rankAll),
		"\x80\x80\x80\x80\x80\x80\x80\x80\x80": 1 << 63, strings.Repeat("\xff", 9): math.MaxUint64,
	} {
		d := decoder{rest: []byte(wire + "!")}
		if got := d.unsigned(); got != want || string(d.rest) != "!" {
			t.Errorf("%q: got %d, and %q is left", wire, got, d.rest)
		}
	}
}

// typed has values of the types whose length is not plain, each with its type first.
var typed = map[string]string{
	"pid":              "\x05\x0e\xb9\x60",
	"pids":             "\x27\x05\x02\x0e\x01\x02",
	"no string":        "\x03\x00",
	"empty array":      "\x27\x18\x00",
	"untyped array":    "\x27\x00\x7f",
	"procs":            "\x27\x16\x02\x04j\x00\x00\x04j\x00\x01",
	"double":           "\x11\x081.5\x00",
	"device distances": "\x27\x36\x01\x04u\x00\x04n\x00\x04\x01\xff\xff\x03",
	"geometry":         "\x35\x00\x00\x00\x01\x01\x02\x05\x06",
	"list of hosts":    "\x31pmix[a,b]\x00",
	"compressed list":  "\x31blob:\x00component=zlib:\x00size=3:\x00\x00\x01\x00",
}

func TestValuesArePassedOver(t *testing.T) {
	for name, wire := range typed {
		d := decoder{rest: encoder(nil).raw(name, encoder(wire)).raw("next", number(typeUint16, 5))}
		if pairs := d.pairs(); d.err != nil || pairs.find("next").number != 5 {
			t.Errorf("%s: got %v, %v", name, pairs, d.err)
		}
		for cut := range len(wire) {
			d := decoder{rest: encoder(nil).raw(name, encoder(wire[:cut]))}
			if pairs := d.pairs(); d.err == nil || len(pairs) > 0 {
				t.Errorf("%s, cut to %d bytes: got %v, %v", name, cut, pairs, d.err)
			}
		}
	}
}

func TestJobDescriptions(t *testing.T) {
	unknown := encoder(nil).raw("pmix.new", number(499, 0))
	session := encoder(nil).unsigned(uint32(typeArray)).unsigned(uint32(typeInfo)).length(1).text("pmix.univ.size").unsigned(0)
	for i, c := range []struct {
		wire encoder
		want string
	}{
		{threeRanks(), "[0 1 0] 0 0"},
		{threeRanks().raw("pmix.ssn.arr", append(session, number(typeUint32, 8)...)), "[0 1 0] 0 8"},
		{jobOfSize(2).rankData(0, onHost("a")).rankData(1, onHost("a").raw("pmix.appnum", encoder{byte(typeInt), 4})), "[0 0] 2 0"},
		{append(threeRanks(), unknown...), "[0 1 0] 0 0"},
		{jobOfSize(2).rankData(0, append(onHost("a"), unknown...)).rankData(1, onHost("b")), "[0 1] 0 0"},
		{jobOfSize(2).rankData(0, append(unknown, onHost("a")...)), `as far as the host of rank 0 (pmix.hname): in "pmix.new", a value is of type 499`},
		{append(jobOfSize(2), unknown...).rankData(0, onHost("a")), `in "pmix.new", a value is of type 499`},
		{jobOfSize(2).rankData(0, onHost("a")), "lacks the host of rank 1"},
		{jobOfSize(2).raw("deep", bytes.Repeat([]byte{byte(typeValue)}, 1000)), "nested too deeply"},
		{jobOfSize(1), "rank 1 of 1"},
		{jobOfSize(math.MaxUint32), "rank 1 of 4294967295"},
		{encoder(nil).field(1).text("job"), "lacks the size"},
		{encoder(nil).field(1).text("other"), `the job "other"`},
		{nil, "as far as the size (pmix.job.size): it ends too early"},
	} {
		j, err := readJob(&decoder{rest: c.wire}, testSelf)
		if got := fmt.Sprint(j.nodes, j.appNum.number, j.universe.number); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("case %d: got %s, %v; want %s", i, got, err, c.want)
		}
	}
}

// FuzzDecoder gives the same bytes to the reader of each thing that a server sends.
func FuzzDecoder(f *testing.F) {
	for name, wire := range typed {
		f.Add([]byte(threeRanks().raw(name, encoder(wire))))
	}
	f.Add([]byte(values(0, encoder(nil).pair(pair{"ompi-go.k", value{kind: typeBytes, data: []byte("v")}}))[2:]))
	f.Add([]byte(event(statusSignaled, testSelf)))
	f.Add([]byte(port("port")[2:]))
	f.Add(newConn(nil, 1).frame(firstTag, threeRanks()))
	f.Fuzz(func(t *testing.T, wire []byte) {
		if j, err := readJob(&decoder{rest: wire}, testSelf); err == nil && (len(j.nodes) < 2 || len(j.nodes) > len(wire) || j.nodes[0] != 0) {
			t.Errorf("nodes %v", j.nodes)
		}
		pairs, _ := readValues(&decoder{rest: wire}, 0)
		for _, p := range pairs {
			if !bytes.Contains(wire, []byte(p.key)) || !bytes.Contains(wire, p.data) {
				t.Errorf("read %q = %q", p.key, p.data)
			}
		}
		c := newClient(nil, testSelf)
		c.event(&decoder{rest: wire})
		if slices.ContainsFunc(c.events.deaths, func(d death) bool { return d.rank < 0 }) {
			t.Errorf("deaths %v", c.events.deaths)
		}
		if port, _, _ := readPort(&decoder{rest: wire}); !bytes.Contains(wire, []byte(port)) {
			t.Errorf("port %q", port)
		}
		if _, body, err := readFrame(bytes.NewReader(wire)); err == nil && len(body) != int(binary.BigEndian.Uint32(wire[8:])) {
			t.Errorf("a body of %d bytes", len(body))
		}
	})
}
