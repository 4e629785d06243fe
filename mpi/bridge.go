package mpi

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/datatype"
	"github.com/ompi-go/ompi-go/internal/base/onesided"
	"github.com/ompi-go/ompi-go/internal/bridge"
)

func init() {
	bridge.Lent = bridge.Funcs[Buffer, Request, Comm, Win]{
		Buffer: func(origin unsafe.Pointer, count int, t *datatype.Type) Buffer {
			return Buffer{origin: origin, count: count, typ: t}
		},
		SkipTypeChecks: func(c *Comm) { c.session.elementMask = 0 },
		Faulty:         faulty,
		Succeeded:      succeeded(emptyStatus),
		Refusal: func(r Request) (err error) {
			if r.op == nil {
				_, err = r.outcome()
			}
			return err
		},
		NewWin: func(c *Comm, spec onesided.Spec, info map[string]string) (*Win, error) { return newWin(c, spec, info) },
		Query: func(w *Win, rank int) (memory []byte, unit int, _ error) {
			err := w.do("SharedQuery", func() (err error) {
				memory, unit, err = w.query(rank)
				return err
			})
			return memory, unit, err
		},
		SessionPool:    func(c *Comm) bridge.BsendPool[Request] { return c.session.buffered },
		CommPool:       func(c *Comm) bridge.BsendPool[Request] { return c.ownBsendPool() },
		LauncherSocket: func(c *Comm) int { return c.session.job.LauncherSocket() },
		Abort:          func(c *Comm, code int, reason error) { c.session.job.Abort(code, reason) },
	}
}
