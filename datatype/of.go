package datatype

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/ompi-go/ompi-go/mpierr"
)

// byKind holds the types that their kind alone settles, named ones included.
var byKind = [32]*Type{
	reflect.Bool: Bool,
	reflect.Int:  Int, reflect.Int8: Int8, reflect.Int16: Int16, reflect.Int32: Int32, reflect.Int64: Int64,
	reflect.Uint: Uint, reflect.Uint8: Uint8, reflect.Uint16: Uint16, reflect.Uint32: Uint32, reflect.Uint64: Uint64,
	reflect.Uintptr: Uintptr,
	reflect.Float32: Float32, reflect.Float64: Float64,
	reflect.Complex64: Complex64, reflect.Complex128: Complex128,
}

// byField holds the types of the structs that just wrap a number's bits.
var byField = map[reflect.Type]*Type{reflect.TypeFor[float16Bits](): Float16, reflect.TypeFor[bfloat16Bits](): BFloat16}

// goTypes maps a reflect.Type to its *goType. It only remembers the answers of a
// pure function, so the ranks of one process can share it.
var goTypes sync.Map

type goType struct {
	t   *Type
	err error
}

// Of returns the Type of T, which may be a number ([F16] and [BF16] too), a bool,
// or an array or struct of such types. Its extent is T's size in memory. Padding
// and blank (_) fields are gaps; unexported fields are data. The same T always
// gives the same Type.
func Of[T any]() (*Type, error) {
	rt := reflect.TypeFor[T]()
	if t := byKind[rt.Kind()%32]; t != nil {
		return t, nil
	}
	return ofComposite(rt)
}

func ofComposite(rt reflect.Type) (*Type, error) {
	known, ok := goTypes.Load(rt)
	if !ok {
		t, err := describe(rt, rt.String())
		known, _ = goTypes.LoadOrStore(rt, &goType{t, err})
	}
	answer := known.(*goType) //nolint:errcheck,forcetypeassert // nothing else is stored
	return answer.t, answer.err
}

// describe builds the Type of rt. The path leads to it from the type that was asked for.
func describe(rt reflect.Type, path string) (*Type, error) {
	if t := byKind[rt.Kind()]; t != nil {
		return t, nil
	}
	if known, ok := goTypes.Load(rt); ok {
		if answer, _ := known.(*goType); answer.err == nil {
			return answer.t, nil
		}
	}
	var t *Type
	var err error
	switch {
	case rt.Size() == 0:
		t, err = Struct(nil, nil, nil)
	case rt.Kind() == reflect.Array:
		if t, err = describe(rt.Elem(), path+"[i]"); err == nil {
			t, err = contiguous(rt.Len(), t) // a new one, since it is named below
		}
	case rt.Kind() == reflect.Struct:
		t, err = describeStruct(rt, path)
	default:
		return nil, notPlain(rt, path)
	}
	if err != nil {
		return nil, err
	}
	if t.name == "" {
		t.name = rt.String()
	}
	known, _ := goTypes.LoadOrStore(rt, &goType{t: t})
	answer, _ := known.(*goType)
	return answer.t, answer.err
}

func describeStruct(rt reflect.Type, path string) (*Type, error) {
	if t := byField[rt.Field(0).Type]; t != nil {
		return t, nil
	}
	var blocklens, displs []int
	var types []*Type
	for field := range rt.Fields() {
		t, err := describe(field.Type, path+"."+field.Name)
		if err != nil {
			return nil, err
		}
		if field.Name != "_" {
			blocklens, displs, types = append(blocklens, 1), append(displs, int(field.Offset)), append(types, t)
		}
	}
	// Going by the fields finds Loc[T], and also types defined from it.
	if rt.NumField() == 2 && rt.Field(0).Name == "Value" && rt.Field(1).Name == "Index" && types[1].contents.Combiner == CombinerNamed {
		if t := pairOf(types[0], types[1]); t != nil {
			return t, nil
		}
	}
	t, err := Struct(blocklens, displs, types)
	if err != nil || t.lb == 0 && t.extent == int(rt.Size()) {
		return t, err
	}
	return Resized(t, 0, int(rt.Size()))
}

func notPlain(rt reflect.Type, path string) error {
	what := fmt.Sprintf("%s (%v)", path, rt)
	if path == rt.String() {
		what = path
	}
	return mpierr.New(mpierr.Type, "%s holds a pointer, which means nothing to another process; "+
		"use numbers, bools, and arrays and structs of them, or the calls for any Go value, such as SendValue", what)
}
