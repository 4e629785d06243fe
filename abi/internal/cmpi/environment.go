package cmpi

import (
	"errors"
	"maps"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/mpi"
)

// adoptEnviron gives Go the program's variables as they are now. By itself it
// knows only those that the process started with.
func (l *Library) adoptEnviron() error {
	now := map[string]string{}
	for entry := range l.environ {
		if name, value, ok := strings.Cut(stringAt(entry), "="); ok && name != "" {
			if _, seen := now[name]; !seen { // getenv finds the first
				now[name] = value
			}
		}
	}
	var errs []error
	for _, entry := range os.Environ() {
		name, old, _ := strings.Cut(entry, "=")
		if value, kept := now[name]; !kept {
			errs = append(errs, os.Unsetenv(name))
		} else if value == old {
			delete(now, name)
		}
	}
	for name, value := range now {
		errs = append(errs, os.Setenv(name, value))
	}
	return errors.Join(errs...)
}

// environ yields the program's variables, as NAME=VALUE.
func (l *Library) environ(yield func(Word) bool) { nullTerminated(l.host.Environ())(yield) }

func (l *Library) getenv(name string) string {
	for entry := range l.environ {
		if *at[byte](entry) != name[0] { // which spares copying most
			continue
		}
		if key, value, _ := strings.Cut(stringAt(entry), "="); key == name {
			return value
		}
	}
	return ""
}

// environment returns what MPI_INFO_ENV tells of a process with these arguments before it joins its job.
func environment(args []string) mpi.Info {
	info := mpi.Info{"arch": map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]}
	if len(args) > 0 {
		info["command"], info["argv"] = args[0], strings.Join(args[1:], " ")
	}
	info["host"], _ = mpi.ProcessorName()
	info["wdir"], _ = os.Getwd()
	maps.DeleteFunc(info, func(_, value string) bool { return value == "" || len(value) > MPI_MAX_INFO_VAL })
	return info
}

var threadLevels = [...]string{"MPI_THREAD_SINGLE", "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED", "MPI_THREAD_MULTIPLE"}

// describeJob completes MPI_INFO_ENV.
func (l *Library) describeJob(level int) {
	info := l.infos.find(MPI_INFO_ENV).Info
	info["maxprocs"], info[threadLevelHint] = strconv.Itoa(l.world.Size()), threadLevels[level]
}

// environmentOf is MPI_INFO_ENV, for the given arguments if there are any. It is the same before and after MPI_Init.
func (c *call) environmentOf(argc int, argv Word) (mpi.Info, error) {
	info := maps.Clone(c.infos.find(MPI_INFO_ENV).Info)
	delete(info, "maxprocs")
	delete(info, threadLevelHint)
	if args := mapped(array[Word](argv, argc), c.string); len(args) > 0 {
		delete(info, "argv")
		maps.Copy(info, environment(args))
	}
	return info, c.err
}

func processorName(to Word) (int, error) {
	name, err := mpi.ProcessorName()
	return putString(to, MPI_MAX_PROCESSOR_NAME, name), err
}
