package plm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ompi-go/ompi-go/internal/launch/place"
	"github.com/ompi-go/ompi-go/params/mca"
)

// Output says how the ranks' output is passed on.
type Output struct {
	Tag, Timestamp bool
	Detailed       bool       // the tag has the host too
	Prefix         Pattern    // in place of the tag
	Merge          bool       // standard error goes to standard output
	Files          [2]Pattern // where standard output and standard error go too; "" is nowhere
	NoCopy         bool       // a stream that has a file goes only there
}

// A Pattern is a text in which %r stands for a rank, %R for it with leading zeros, %h for its host, %g for the number of its job, and %% for %.
type Pattern string

// Expand returns the text for one rank of a job of so many.
func (p Pattern) Expand(job, rank, ranks int, host string) string {
	if p == "" {
		return ""
	}
	return strings.NewReplacer("%%", "%", "%h", host, "%g", strconv.Itoa(job), "%r", strconv.Itoa(rank),
		"%R", fmt.Sprintf("%0*d", len(strconv.Itoa(ranks)), rank)).Replace(string(p))
}

// Check refuses a % that stands for nothing.
func (p Pattern) Check() error {
	if strings.Contains(Pattern(strings.ReplaceAll(string(p), "%%", "")).Expand(0, 0, 0, ""), "%") {
		return errors.New("a pattern has %r for the rank, %h for the host, %g for the job, and %% for %")
	}
	return nil
}

// ToFiles gives each rank two files, named as by Open MPI: in a folder of its own below path, or
// with names that start with path. If numbered, they have the job's number too.
func (o *Output) ToFiles(path string, folders, numbered bool) {
	separator, ends := ".", [2]string{"%R.out", "%R.err"}
	if folders {
		separator, ends = "/", [2]string{"rank.%R/stdout", "rank.%R/stderr"}
	}
	start := strings.ReplaceAll(path, "%", "%%") + separator
	if numbered {
		start += "%g" + separator
	}
	o.Files = [2]Pattern{Pattern(start + ends[0]), Pattern(start + ends[1])}
}

func declareOutput(set *mca.Set) (o Output) {
	orte := set.Scope("orte", "")
	o.Tag = orte.Bool("tag_output", false, "Start each line of output with its rank, as --tag-output does.",
		mca.Level(2), mca.AlsoNamed("prte_tag_output", "iof_tag_output"))
	o.Timestamp = orte.Bool("timestamp_output", false, "Start each line of output with the time, as --timestamp-output does.",
		mca.Level(2), mca.AlsoNamed("prte_timestamp_output", "iof_timestamp_output"))
	if stem := orte.String("output_filename", "", "Copy each rank's output to files, as --output-filename does.", mca.Level(3)); stem != "" {
		o.ToFiles(stem, false, true)
	}
	o.Merge = set.Scope("iof", "base").Bool("redirect_app_stderr_to_stdout", false,
		"Send the ranks' standard error to standard output, as --merge-stderr-to-stdout does.", mca.Level(3))
	return o
}

// Display says what the launcher shows before the ranks start.
type Display struct{ Allocation, Map, Bindings bool }

// Add takes a value of --display.
func (d *Display) Add(list string) error {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, err := place.Complete(word, "allocation bindings map map-devel")
		if err != nil {
			return err
		}
		d.Allocation, d.Bindings = d.Allocation || name == "allocation", d.Bindings || name == "bindings"
		d.Map = d.Map || strings.HasPrefix(name, "map")
	}
	return nil
}

func declareDisplay(set *mca.Set) (d Display) {
	d.Allocation = set.Scope("ras", "base").Bool("display_alloc", false, "Show the hosts and their slots, as --display-allocation does.",
		mca.Level(3), mca.Synonyms("display_devel_alloc"), mca.AlsoNamed("orte_display_alloc", "orte_display_devel_alloc"))
	d.Map = set.Scope("rmaps", "base").Bool("display_map", false, "Show where each rank runs, as --display-map does.",
		mca.Level(3), mca.Synonyms("display_devel_map"))
	d.Bindings = set.Scope("hwloc", "base").Bool("report_bindings", false, "Show each rank's CPUs, as --report-bindings does.",
		mca.Level(2), mca.AlsoNamed("orte_report_bindings"))
	prte := set.Scope("prte", "")
	if err := d.Add(prte.String("display", "", "What to show, as for --display.", mca.Level(3), mca.AlsoNamed("display"))); set.Launches() {
		prte.Reject("display", err)
	}
	return d
}
