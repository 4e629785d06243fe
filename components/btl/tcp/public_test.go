//go:build cluster && linux

package tcp_test

import (
	"strings"
	"testing"
)

// The public addresses are from the ranges for documentation, and exist only in the test's namespaces.
func TestPublicAddressesAreEncrypted(t *testing.T) {
	h := newHosts(t)
	h.both("ip addr add 192.0.2.$N/24 dev data; ip addr add 2001:db8::$N/64 dev data nodad")
	h.a.Shell(t, "ip addr add 198.51.100.1/32 dev data; ip route add 10.99.0.2 dev data src 198.51.100.1")
	h.b.Shell(t, "ip addr add 10.99.0.2/32 dev data; ip route add 198.51.100.1 dev data src 10.99.0.2")
	for _, btl := range []string{"tcp", "portals4"} {
		for _, c := range []struct{ include, setting, want string }{
			{"192.0.2.0/24", "", "true"},
			{"2001:db8::/64", "", "true"},
			{"198.51.100.1,10.99.0.2", "", "true"},
			{"10.88.0.0/24", "", "false"},
			{"192.0.2.0/24", "off", "false"},
			{"10.88.0.0/24", "1", "true"},
		} {
			job := h.job("", "exchange").Setenv("OMPI_MCA_btl="+btl, "OMPI_MCA_btl_"+btl+"_if_include="+c.include)
			if c.setting != "" {
				job.Setenv("OMPI_MCA_btl_" + btl + "_tls=" + c.setting)
			}
			r := job.Run().OK().Prints("done", "done")
			if n := strings.Count(r.Stderr, " tls="+c.want); n < 2 || n != strings.Count(r.Stderr, " tls=") {
				t.Errorf("%s with %+v\n%s", btl, c, r)
			}
		}
	}
}
