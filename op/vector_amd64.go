//go:build !purego

package op

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../avx2_amd64.s -decls ../avx2_amd64.go

// vectorLoop returns the named loop, or nil if this CPU cannot run it.
func vectorLoop(name string) loop {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasF16C && (name == "sumFloat16" || name == "prodFloat16") {
		return nil
	}
	return avx2Loops[name]
}
