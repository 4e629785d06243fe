package op

import (
	"strings"

	"github.com/ompi-go/ompi-go/datatype"
)

// The predefined operators.
//
// Integers wrap around. For Min and Max a NaN beats every number, and -0 is less
// than +0. The logical operators give 0 or 1. MinLoc and MaxLoc reduce pairs such
// as [datatype.Loc], and a tie goes to the lowest index. Replace gives its right
// operand and NoOp its left; they are for one-sided operations.
var (
	Sum     = define("Sum", "integers, floats and complex numbers")
	Prod    = define("Prod", "integers, floats and complex numbers")
	Min     = define("Min", "integers and floats")
	Max     = define("Max", "integers and floats")
	LAnd    = define("LAnd", "bools and integers")
	LOr     = define("LOr", "bools and integers")
	LXor    = define("LXor", "bools and integers")
	BAnd    = define("BAnd", "integers and Byte")
	BOr     = define("BOr", "integers and Byte")
	BXor    = define("BXor", "integers and Byte")
	MinLoc  = define("MinLoc", "pairs such as Loc[float64]")
	MaxLoc  = define("MaxLoc", "pairs such as Loc[float64]")
	Replace = &Op{name: "Replace"}
	NoOp    = &Op{name: "NoOp"}
)

func define(name, domain string) *Op { return &Op{name: name, domain: domain, commutative: true} }

// The tables are filled here and never change. Bind searches them in order, so
// the common types come first.
func init() {
	addFloat[float64](datatype.Float64)
	addInteger[int64](datatype.Int64)
	addFloat[float32](datatype.Float32)
	addInteger[int32](datatype.Int32)
	addInteger[uint64](datatype.Uint64)
	addInteger[uint32](datatype.Uint32)
	addInteger[uint8](datatype.Uint8)
	addInteger[int8](datatype.Int8)
	addInteger[int16](datatype.Int16)
	addInteger[uint16](datatype.Uint16)

	Sum.add(datatype.Complex128, sumFloat[float64], "sumFloat64")
	Sum.add(datatype.Complex64, sumFloat[float32], "sumFloat32")
	Prod.add(datatype.Complex128, product[complex128], "")
	Prod.add(datatype.Complex64, product[complex64], "")
	addLogical[uint8](datatype.Bool)
	addBitwise[uint8](datatype.Byte)
	addCopies(datatype.Complex128, datatype.Complex64, datatype.Bool, datatype.Byte)

	addPair[float64, int32](datatype.DoubleInt)
	addPair[float32, int32](datatype.FloatInt)
	addPair[int64, int32](datatype.LongInt)
	addPair[int32, int32](datatype.TwoInt)
	addPair[int16, int32](datatype.ShortInt)
	addPair[float64, float64](datatype.TwoFloat64)
	addPair[float32, float32](datatype.TwoFloat32)
	addHalves()
	addLongFloats()
	addInt128()
}

// add defines o on base. vector names its vector loop, where the CPU has one.
func (o *Op) add(base *datatype.Type, plain loop, vector string) {
	o.loops = append(o.loops, loops{base: base, grain: base.Size(), plain: plain, vector: vectorLoop(vector)})
}

func addFloat[T float](base *datatype.Type) {
	Sum.add(base, sumFloat[T], "sum"+base.String())
	Prod.add(base, prodFloat[T], "prod"+base.String())
	Min.add(base, minFloat[T], "min"+base.String())
	Max.add(base, maxFloat[T], "max"+base.String())
	addCopies(base)
	addLoc[T]()
}

func addInteger[T integer](base *datatype.Type) {
	signed := strings.Replace(base.String(), "Uint", "Int", 1) // signs matter only to comparisons
	Sum.add(base, sumInt[T], "sum"+signed)
	Prod.add(base, product[T], "prod"+signed)
	Min.add(base, minInt[T], "min"+base.String())
	Max.add(base, maxInt[T], "max"+base.String())
	addLogical[T](base)
	addBitwise[T](base)
	addCopies(base)
	addLoc[T]()
}

func addLogical[T integer](base *datatype.Type) {
	LAnd.add(base, logicalAnd[T], "")
	LOr.add(base, logicalOr[T], "")
	LXor.add(base, logicalXor[T], "")
}

func addBitwise[T integer](base *datatype.Type) {
	BAnd.add(base, bitAnd[T], "andBits")
	BOr.add(base, bitOr[T], "orBits")
	BXor.add(base, bitXor[T], "xorBits")
}

func addCopies(bases ...*datatype.Type) {
	for _, base := range bases {
		Replace.add(base, takeRight, "")
		NoOp.add(base, takeLeft, "")
	}
}

func addLoc[T integer | float]() {
	pair, _ := datatype.Of[datatype.Loc[T]]() // a pair of numbers is never refused
	addPair[T, int64](pair)
}

func addPair[V integer | float, I index](base *datatype.Type) {
	MinLoc.add(base, locate[V, I](false), "")
	MaxLoc.add(base, locate[V, I](true), "")
	addCopies(base)
}
