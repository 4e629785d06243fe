package datatype_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
)

func TestNilTypeAnswersAsOneWithoutData(t *testing.T) {
	empty, err := datatype.Contiguous(0, datatype.Int32)
	if err != nil {
		t.Fatal(err)
	}
	answers := func(t *datatype.Type) (all []any) {
		add := func(results ...any) { all = append(all, results...) }
		add(t.Extent())
		add(t.TrueExtent())
		add(t.SinglePredefined())
		add(t.Elements(4))
		add(t.Size(), t.FitsIn(datatype.Int), datatype.Int.FitsIn(t), t.Repeats(datatype.Int), datatype.Int.Repeats(t))
		add(datatype.At(nil, 3, t).Len(), t.Contents().Addresses)
		return all
	}
	if got, want := answers(nil), answers(empty); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := datatype.Shifted(nil, 1); !errors.Is(err, mpierr.Type) {
		t.Errorf("Shifted gave %v", err)
	}
}

func TestShifted(t *testing.T) {
	for _, disp := range []int{8, 8, -24, 8} {
		moved, err := datatype.Shifted(datatype.DoubleInt, disp)
		if lb, extent := moved.Extent(); err != nil || lb != disp || extent != 16 {
			t.Errorf("moved by %d, it has the bound %d and the extent %d, %v", disp, lb, extent, err)
		}
	}
}
