package sizeclass

import "testing"

func TestPoolServesAClassWithinItsLimit(t *testing.T) {
	p := Pool[string]{Limit: 200}
	p.Put("a", 100)
	p.Put("over the limit", 128)
	p.Put("b", 64)
	for _, c := range []struct {
		n    int
		want string
	}{{129, ""}, {65, "a"}, {128, ""}, {33, "b"}, {64, ""}} {
		if got, ok := p.Get(c.n); got != c.want || ok != (c.want != "") {
			t.Errorf("Get(%d) = %q, %v", c.n, got, ok)
		}
	}
	if Round(0) != 1 || Round(64) != 64 || Round(65) != 128 {
		t.Error("Round gives", Round(0), Round(64), Round(65))
	}
}
