package callsite

import "testing"

func TestReadGoroutine(t *testing.T) {
	for want, text := range map[string]string{
		"sql.(*DB).Query, in store.Load[...] at my store/load.go:12, from main.main.func1 at solver/main.go:30": `goroutine 7 [IO wait, 3 minutes]:
example.org/driver.read({0x1, 0x2})
	/mod/driver/read.go:9 +0x1d
database/sql.(*DB).Query(...)
	/go/src/database/sql/sql.go:1
solver/store.Load[...](0x0?)
	/src/solver/my store/load.go:12 +0x1d
main.main.func1(0xc000)
	/src/solver/main.go:30 +0x1d
` + module + `mpi.Main(0x1)
	/mod/mpi/main.go:1 +0x1d
main.main()
	/src/solver/main.go:20 +0x1d
created by main.start in goroutine 3
	/src/solver/main.go:5 +0x1d`,
		"select, in main.loop at solver/main.go:4": `goroutine 7 gp=0xc000002380 m=nil [select]:
runtime.gopark(0x0?)
	/go/src/runtime/proc.go:435 +0xce fp=0xc00006e sp=0xc00006e pc=0x46
main.loop()
	/src/solver/main.go:4 +0x1d fp=0xc00006e sp=0xc00006e pc=0x46
created by main.main in goroutine 3`,
		"running, in solver.f at solver/f.go:1": "goroutine 7 [runnable]:\nsolver.f()\n\tsolver/f.go:1\ncreated by solver.g in goroutine 3",
	} {
		if g := readGoroutine(text, "solver"); g.String() != want || g.id != 7 || g.parent != 3 {
			t.Errorf("got goroutine %d of %d: %s\nwant %s", g.id, g.parent, g, want)
		}
	}
}
