package fileio

import (
	"cmp"
	"slices"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpierr"
	"github.com/ompi-go/ompi-go/op"
)

// stageSize bounds the converted data that an access holds at once.
const stageSize = 4 << 20

// conversion is an access whose data goes through a stage, in transfers of one size.
type conversion struct {
	*Access
	size      int
	stage     []byte // what has been converted and not written, or read and not converted
	room      []byte // of a read, in which the stage lies
	transfers int
	ended     bool // a read has met the end of the file

	memory, values int // the bytes in memory that have been converted, and their values
}

// convert returns how many bytes in memory it has moved.
func (a *Access) convert() (n int, err error) {
	c := conversion{Access: a, size: stageSize}
	if a.file.settings.Atomic { // only one transfer is indivisible
		c.size = max(a.bytes, 1)
	}
	transfers := []int{(a.bytes + c.size - 1) / c.size}
	if a.collective() {
		if err := a.file.Allreduce(transfers, op.Max); err != nil {
			return 0, err
		}
	}
	step := c.read
	if a.Kind&Write != 0 {
		step = c.write
	}
	if a.bytes > 0 {
		a.items.values(a.Items.Count, func(e *element, count int) bool {
			for count > 0 && err == nil && (!c.ended || len(c.stage) >= e.inFile.Size()) {
				var done int
				done, err = step(e, count)
				count -= done
			}
			return count == 0 && err == nil
		})
	}
	if a.Kind&Write != 0 && err == nil && len(c.stage) > 0 {
		_, err = c.next(c.stage)
	}
	for a.collective() && c.transfers < transfers[0] {
		_, idleErr := c.next(nil)
		err = cmp.Or(err, idleErr)
	}
	return c.memory, err
}

// next makes the next transfer.
func (c *conversion) next(part []byte) (int, error) {
	c.transfers++
	return c.transfer((c.transfers-1)*c.size, datatype.Bytes(part))
}

// write converts some of count values, and returns how many.
func (c *conversion) write(e *element, count int) (int, error) {
	size, filled := e.inFile.Size(), len(c.stage)
	count = min(count, (c.size-filled+size-1)/size)
	c.stage = slices.Grow(c.stage, count*size)[:filled+count*size]
	if err := c.piece(e, count, c.stage[filled:]); err != nil || len(c.stage) < c.size {
		return count, err
	}
	_, err := c.next(c.stage[:c.size])
	c.stage = c.stage[:copy(c.stage, c.stage[c.size:])]
	return count, err
}

// read is the reverse of write, and may convert none.
func (c *conversion) read(e *element, count int) (int, error) {
	size, left := e.inFile.Size(), len(c.stage)
	if left < size {
		wanted := min(c.size, c.bytes-c.transfers*c.size)
		c.room = append(slices.Grow(c.room[:0], left+wanted), c.stage...)[:left+wanted]
		got, err := c.next(c.room[left:])
		c.stage, c.ended = c.room[:left+got], got < wanted || wanted == 0
		return 0, err
	}
	count = min(count, left/size)
	file := c.stage[:count*size]
	c.stage = c.stage[len(file):]
	return count, c.piece(e, count, file)
}

func (c *conversion) piece(e *element, count int, file []byte) error {
	end := c.memory + count*e.Memory().Size()
	p := Piece{Of: &c.Items, Type: e.Type, Position: c.values, Count: count, Data: c.Items.Data.Slice(c.memory, end)}
	if err := c.view.representation.Convert(p, file, c.Kind&Write != 0); err != nil {
		return mpierr.New(mpierr.Conversion, "in the data representation %q: %w", c.view.Datarep, err)
	}
	c.memory, c.values = end, c.values+count
	return nil
}
