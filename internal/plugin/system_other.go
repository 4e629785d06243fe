//go:build !linux

package plugin

import (
	"os"
	"syscall"
)

// attributes keep the job's signals from the plugin.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func anonymousFile() (*os.File, error) {
	file, err := os.CreateTemp("", "ompi-go-plugin")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}
