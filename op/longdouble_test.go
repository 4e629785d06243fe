package op_test

import (
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/op"
)

func TestLongDoublesAreOnlyCopied(t *testing.T) {
	for typ, want := range map[*datatype.Type][2]int{
		datatype.LongDouble: {16, 16}, datatype.LongDoubleComplex: {32, 32}, datatype.LongDoubleInt: {20, 32},
	} {
		if _, extent := typ.Extent(); [2]int{typ.Size(), extent} != want {
			t.Errorf("%v has the size %d and the extent %d, want %v", typ, typ.Size(), extent, want)
		}
		if again, err := datatype.Unmarshal(datatype.Marshal(typ)); again != typ {
			t.Errorf("%v travels as %v, %v", typ, again, err)
		}
		if _, err := op.Replace.Bind(typ); err != nil {
			t.Error(err)
		}
		if _, err := op.Sum.Bind(typ); err == nil {
			t.Errorf("Sum takes %v", typ)
		}
	}
}
