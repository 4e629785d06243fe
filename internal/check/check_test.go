package check

import (
	"math/rand/v2"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/callsite"
)

func TestClaimsAgreeWithAModel(t *testing.T) {
	k, memory := New(Settings{Buffers: true}, Host{}), make([]byte, 2000)
	type held struct {
		Claim
		from, to int
		use      Use
	}
	claims, random := make([]held, 200), rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		c := &claims[random.IntN(len(claims))]
		k.Release(&c.Claim)
		c.from, c.use = random.IntN(len(memory)-20), random.IntN(2) == 0
		c.to = c.from + 1 + random.IntN(20)
		shared := false
		for i := range claims {
			other := &claims[i]
			shared = shared || other.Held() && other.from < c.to && c.from < other.to && (c.use == Writes || other.use == Writes)
		}
		if err := k.Claim(&c.Claim, datatype.Bytes(memory[c.from:c.to]), c.use, &callsite.Site{}); (err != nil) != shared {
			t.Fatalf("a claim that %v bytes %d to %d: got %v, though shared is %v", c.use, c.from, c.to, err, shared)
		}
	}
}

func TestSignatures(t *testing.T) {
	record := func(types ...*datatype.Type) *datatype.Type {
		var blocklens, displs []int
		for i := range types {
			blocklens, displs = append(blocklens, 1), append(displs, i<<20)
		}
		made, err := datatype.Struct(blocklens, displs, types)
		if err != nil {
			t.Fatal(err)
		}
		return made
	}
	f, i := datatype.Float64, datatype.Int32
	many, _ := datatype.Contiguous(1000, datatype.DoubleInt)
	for _, x := range []struct {
		sent, wanted *datatype.Type
		bytes, at    int // at is -1 if they match
	}{
		{datatype.DoubleInt, record(f, i), 1200, -1},
		{many, record(f, i, f, i), 12000, -1},
		{datatype.TwoInt, i, 80, -1},
		{record(f, i, f), datatype.DoubleInt, 20, -1},
		{record(f, i, f), datatype.DoubleInt, 40, 20},
		{record(f, datatype.Byte), record(f, datatype.Int8), 90, -1},
		{record(many, f), datatype.DoubleInt, 12008, -1}, // past the room of a Signature
		{datatype.FloatInt, i, 8, 0},
	} {
		m, differ := Compare(SignatureOf(x.sent, MaxSignature), SignatureOf(x.wanted, MaxSignature), x.bytes)
		if differ != (x.at >= 0) || differ && m.At != x.at {
			t.Errorf("%d bytes of %v as %v: got %+v, %v; want a mismatch at %d", x.bytes, x.sent, x.wanted, m, differ, x.at)
		}
	}
}
