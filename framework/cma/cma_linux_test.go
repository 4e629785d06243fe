package cma

import (
	"errors"
	"syscall"
	"testing"

	"github.com/ompi-go/ompi-go/framework/overlay"
)

var far = make([]byte, MaxCopy+100)

func TestCopiesAndTheirFailures(t *testing.T) {
	self := Self()
	if err := self.Probe(); errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.ENOSYS) {
		t.Skip(err)
	}
	near := make([]byte, len(far))
	near[len(near)-1] = 7
	if err := self.Write(near, overlay.Address(far)); err != nil || far[len(far)-1] != 7 {
		t.Errorf("a write does not arrive: %v", err)
	}
	far[0] = 9
	if err := self.Read(near, overlay.Address(far)); err != nil || near[0] != 9 {
		t.Errorf("a read does not arrive: %v", err)
	}
	if err := self.Read(near, 8); !errors.Is(err, syscall.EFAULT) {
		t.Errorf("reading a bad address gives %v", err)
	}
	if self.cookie++; self.Probe() == nil {
		t.Error("a stranger under the same ID passes the probe")
	}
}
