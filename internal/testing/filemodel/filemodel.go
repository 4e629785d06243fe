// Package filemodel checks a file against a plain model, under seeded random views and accesses.
// Every rank draws the same numbers, and so knows what all the others do.
package filemodel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/mpi"
)

// Run makes rounds writes and as many reads on an empty file, and returns what that should hold by then.
// A rank's access has up to about most bytes. It returns at the first error or difference.
func Run(c *mpi.Comm, f *mpi.File, seed uint64, rounds, most int) ([]byte, error) {
	m := model{comm: c, file: f, random: rand.New(rand.NewPCG(seed, 0)), most: most}
	for round := range rounds {
		if err := cmp.Or(m.tune(), m.write()); err != nil {
			return nil, fmt.Errorf("seed %d, write %d: %w", seed, round, err)
		}
		if err := m.read(); err != nil {
			return nil, fmt.Errorf("seed %d, read %d: %w", seed, round, err)
		}
	}
	return m.contents, nil
}

type model struct {
	comm     *mpi.Comm
	file     *mpi.File
	random   *rand.Rand
	most     int
	contents []byte
}

// upTo returns a number below n, and as often a small one as a large one.
func (m *model) upTo(n int) int { return m.random.IntN(max(n>>m.random.IntN(8), 1)) }

func (m *model) oneOf(values ...string) string { return values[m.random.IntN(len(values))] }

func (m *model) tune() error {
	switches := []string{"automatic", "automatic", "enable", "disable"}
	info := mpi.Info{
		"romio_cb_read": m.oneOf(switches...), "romio_cb_write": m.oneOf(switches...),
		"romio_ds_read": m.oneOf(switches...), "romio_ds_write": m.oneOf(switches...),
		"ind_rd_buffer_size": strconv.Itoa(m.most/50 + 1 + m.upTo(m.most)), "ind_wr_buffer_size": strconv.Itoa(m.most/50 + 1 + m.upTo(m.most)),
	}
	if m.random.IntN(4) == 0 {
		info["cb_buffer_size"], info["cb_nodes"] = strconv.Itoa(m.most/10+1+m.upTo(4*m.most)), strconv.Itoa(1+m.random.IntN(m.comm.Size()))
	}
	return m.file.SetInfo(info)
}

// share is one rank's part in an access.
type share struct {
	view     mpi.View
	position int
	offsets  []int // of each byte
}

// deal gives each rank bytes that no other has. Often some belong to none.
func (m *model) deal() ([]share, error) {
	ranks, holes := m.comm.Size(), m.random.IntN(2)
	lengths, places := make([][]int, ranks), make([][]int, ranks)
	period, even, unit := 0, m.random.IntN(2) == 0, 1+m.upTo(m.most/20)
	for block := range ranks * (1 + m.upTo(40)) {
		owner, length := m.random.IntN(ranks+holes), 1+m.upTo(unit)
		if even {
			owner, length = block%(ranks+holes), unit
		}
		if owner < ranks {
			lengths[owner], places[owner] = append(lengths[owner], length), append(places[owner], period)
		}
		period += length
	}
	disp, items, whole := m.upTo(len(m.contents)+100), 1+m.upTo(m.most*ranks/period), m.random.IntN(2) == 0
	shares := make([]share, ranks)
	for rank := range shares {
		s := &shares[rank]
		for item := range items {
			for i, length := range lengths[rank] {
				for b := range length {
					s.offsets = append(s.offsets, disp+item*period+places[rank][i]+b)
				}
			}
		}
		if !whole && len(s.offsets) > 0 {
			s.position = m.upTo(len(s.offsets))
			s.offsets = s.offsets[s.position:][:m.random.IntN(len(s.offsets)-s.position+1)]
		}
		filetype, err := m.filetype(lengths[rank], places[rank], period)
		if err != nil {
			return nil, err
		}
		s.view = mpi.View{Disp: disp, Filetype: filetype}
	}
	return shares, nil
}

// filetype builds one layout in any of several ways.
func (m *model) filetype(lengths, places []int, period int) (*datatype.Type, error) {
	t, err := datatype.HIndexed(lengths, places, datatype.Byte)
	if err == nil {
		t, err = datatype.Resized(t, 0, period)
	}
	for depth := m.random.IntN(3); depth > 0 && err == nil; depth-- {
		_, extent := t.Extent()
		if m.random.IntN(2) == 0 {
			t, err = datatype.Contiguous(2+m.random.IntN(3), t)
		} else {
			t, err = datatype.Struct([]int{1, 2}, []int{0, extent}, []*datatype.Type{t, t})
		}
	}
	return t, err
}

const gap = 0xee // in memory

// buffer lays data out in memory, in every byte or in every second one.
func buffer(data []byte, stride int) ([]byte, mpi.Buffer) {
	memory := bytes.Repeat([]byte{gap}, stride*len(data))
	for i, b := range data {
		memory[i*stride] = b
	}
	t, _ := datatype.Resized(datatype.Byte, 0, stride) // which cannot fail
	return memory, mpi.Typed(memory, len(data), t)
}

// access makes the call in one of its four forms.
func (m *model) access(own share, buf mpi.Buffer, calls [2]func(mpi.Buffer, int) (mpi.Status, error), starts [2]func(mpi.Buffer, int) mpi.Request) (mpi.Status, error) {
	collective, blocks := min(m.random.IntN(3), 1), m.random.IntN(3) > 0
	if err := m.file.SetView(own.view, nil); err != nil {
		return mpi.Status{}, err
	}
	if blocks {
		return calls[collective](buf, own.position)
	}
	return starts[collective](buf, own.position).Wait()
}

func (m *model) write() error {
	shares, err := m.deal()
	if err != nil {
		return err
	}
	var own []byte
	for rank, s := range shares {
		salt := m.random.IntN(251)
		for _, at := range s.offsets {
			m.contents = append(m.contents, make([]byte, max(at+1-len(m.contents), 0))...)
			if m.contents[at] = byte(1 + (at+salt)%251); rank == m.comm.Rank() {
				own = append(own, m.contents[at])
			}
		}
	}
	f := m.file
	_, buf := buffer(own, 1+m.random.IntN(2))
	status, err := m.access(shares[m.comm.Rank()], buf,
		[2]func(mpi.Buffer, int) (mpi.Status, error){f.WriteAt, f.WriteAtAll}, [2]func(mpi.Buffer, int) mpi.Request{f.IwriteAt, f.IwriteAtAll})
	if err == nil && status.Bytes != len(own) {
		err = fmt.Errorf("the status has %d bytes of %d", status.Bytes, len(own))
	}
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), m.comm.Barrier(), f.Sync())
}

// read also makes sure that the file has its size, and that it is as a whole what it should be.
func (m *model) read() error {
	shares, err := m.deal()
	if err != nil {
		return err
	}
	f, own, stride := m.file, shares[m.comm.Rank()], 1+m.random.IntN(2)
	data, found := bytes.Repeat([]byte{gap}, len(own.offsets)), 0
	got, buf := buffer(data, stride)
	for ; found < len(data) && own.offsets[found] < len(m.contents); found++ {
		data[found] = m.contents[own.offsets[found]]
	}
	status, err := m.access(own, buf,
		[2]func(mpi.Buffer, int) (mpi.Status, error){f.ReadAt, f.ReadAtAll}, [2]func(mpi.Buffer, int) mpi.Request{f.IreadAt, f.IreadAtAll})
	if want, _ := buffer(data, stride); err != nil || status.Bytes != found || !bytes.Equal(got, want) {
		return cmp.Or(err, fmt.Errorf("it gives %d bytes of %d, and memory differs from byte %d on, of %d", status.Bytes, found, firstDifference(got, want), len(want)))
	}
	whole := make([]byte, len(m.contents)+1)
	if n, _ := f.Bytes().ReadAt(whole, 0); !bytes.Equal(whole[:n], m.contents) {
		return fmt.Errorf("the file has %d bytes of %d, and differs from byte %d on", n, len(m.contents), firstDifference(whole[:n], m.contents))
	}
	return m.comm.Barrier()
}

func firstDifference(a, b []byte) (i int) {
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return i
}
