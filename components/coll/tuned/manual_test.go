package tuned

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ompi-go/ompi-go/framework/coll"
)

func TestTheManualIsTrue(t *testing.T) {
	text, err := os.ReadFile("../../../docs/collectives.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(text)
	for op := range coll.NumOps {
		var names []string
		for i, e := range catalog[op] {
			name := fmt.Sprint(i+1, " ", e.name)
			if e.needs != nil && !e.needs(&coll.Call{Size: 2}) {
				name += `\*`
			}
			if e.algorithm != nil {
				names = append(names, name)
			}
		}
		if row := fmt.Sprintf("| %v (%d) | %s |", op, op, strings.Join(names, ", ")); names != nil && !strings.Contains(manual, row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
	for _, start := range []string{"rule-file-version-2", `{"rule_file_version"`} {
		_, rest, _ := strings.Cut(manual, start)
		example, _, _ := strings.Cut(start+rest, "```")
		if sections := mustParse(t, example)[coll.Allreduce]; len(sections) != 1 || len(sections[0].rules) != 2 {
			t.Errorf("%s reads as %v", example, sections)
		}
	}
}
