package typecases

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/ompi-go/ompi-go/datatype"
)

// Spec is a recipe for a type: a constructor with its arguments, or the name of
// a basic type or marker.
type Spec struct {
	Kind      string  `json:"kind"`
	Base      *Spec   `json:"base,omitempty"`
	Types     []*Spec `json:"types,omitempty"`
	Count     int     `json:"count,omitempty"`
	Blocklen  int     `json:"blocklen,omitempty"`
	Stride    int     `json:"stride,omitempty"`
	Blocklens []int   `json:"blocklens,omitempty"`
	Displs    []int   `json:"displs,omitempty"`
	LB        int     `json:"lb,omitempty"`
	Extent    int     `json:"extent,omitempty"`

	// Of subarray and darray.
	Sizes    []int                   `json:"sizes,omitempty"`
	Order    string                  `json:"order,omitempty"`
	Subsizes []int                   `json:"subsizes,omitempty"`
	Starts   []int                   `json:"starts,omitempty"`
	Rank     int                     `json:"rank,omitempty"`
	Distribs []datatype.Distribution `json:"distribs,omitempty"`
	Dargs    []int                   `json:"dargs,omitempty"`
	Grid     []int                   `json:"grid,omitempty"`
}

// UnmarshalJSON reads an object, or the bare name of a basic type.
func (s *Spec) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, &s.Kind)
	}
	type fields Spec
	return json.Unmarshal(text, (*fields)(s))
}

// String returns s as JSON.
func (s *Spec) String() string {
	text, err := json.Marshal(s)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

var basics = map[string]struct {
	t    *datatype.Type
	size int // and alignment
}{
	"int8": {datatype.Int8, 1}, "int16": {datatype.Int16, 2}, "int32": {datatype.Int32, 4}, "int64": {datatype.Int64, 8},
	"float32": {datatype.Float32, 4}, "float64": {datatype.Float64, 8},
	"lb": {datatype.LB, 0}, "ub": {datatype.UB, 0},
}

// Basic returns the basic type or marker with a name such as "int32" or "lb", or else nil.
func Basic(name string) *datatype.Type { return basics[name].t }

// Build makes the type with package datatype, or ends the test.
func (s *Spec) Build(t testing.TB) *datatype.Type {
	t.Helper()
	var base *datatype.Type
	if s.Base != nil {
		base = s.Base.Build(t)
	}
	members := make([]*datatype.Type, len(s.Types))
	for i, member := range s.Types {
		members[i] = member.Build(t)
	}
	built, err := s.construct(base, members)
	if err != nil {
		t.Fatalf("building %v: %v", s, err)
	}
	return built
}

func (s *Spec) construct(base *datatype.Type, members []*datatype.Type) (*datatype.Type, error) {
	order := datatype.OrderC
	if s.Order == "fortran" {
		order = datatype.OrderFortran
	}
	switch s.Kind {
	case "dup":
		return datatype.Dup(base)
	case "resized":
		return datatype.Resized(base, s.LB, s.Extent)
	case "contiguous":
		return datatype.Contiguous(s.Count, base)
	case "vector":
		return datatype.Vector(s.Count, s.Blocklen, s.Stride, base)
	case "hvector":
		return datatype.HVector(s.Count, s.Blocklen, s.Stride, base)
	case "indexed":
		return datatype.Indexed(s.Blocklens, s.Displs, base)
	case "hindexed":
		return datatype.HIndexed(s.Blocklens, s.Displs, base)
	case "indexed_block":
		return datatype.IndexedBlock(s.Blocklen, s.Displs, base)
	case "hindexed_block":
		return datatype.HIndexedBlock(s.Blocklen, s.Displs, base)
	case "struct":
		return datatype.Struct(s.Blocklens, s.Displs, members)
	case "subarray":
		return datatype.Subarray(s.Sizes, s.Subsizes, s.Starts, order, base)
	case "darray":
		return datatype.Darray(product(s.Grid), s.Rank, s.Sizes, s.Distribs, s.Dargs, s.Grid, order, base)
	}
	if t := Basic(s.Kind); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("unknown kind %q", s.Kind)
}

func product(factors []int) int {
	p := 1
	for _, f := range factors {
		p *= f
	}
	return p
}
