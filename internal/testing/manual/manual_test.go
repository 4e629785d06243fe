package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	tree = os.DirFS("../../..")

	fenced    = regexp.MustCompile("(?ms)^```.*?^```")
	link      = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	span      = regexp.MustCompile("`[^`\n]+`")
	heading   = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
	qualified = regexp.MustCompile(`\b(\w+)\.([A-Z]\w*)`)
	parameter = regexp.MustCompile(`(?:\b|OMPI_MCA_)((?:abi|btl|coll|mca_base|metrics|mpi|odls|osc|plm|pml|topo)_[a-z0-9_]+)`)
)

// pages returns the text of each page by its path.
func pages(t *testing.T) map[string]string {
	names, err := fs.Glob(tree, "docs/*.md")
	if err != nil || len(names) == 0 {
		t.Fatal("no pages:", err)
	}
	texts := map[string]string{}
	for _, name := range append(names, "README.md") {
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

// hasAnchor follows GitHub's way of naming a heading.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1), func(h []string) bool {
		return anchor == strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
	})
}

func TestLinksResolve(t *testing.T) {
	all := pages(t)
	listed := map[string]bool{"README.md": true}
	for name, text := range all {
		prose := span.ReplaceAllString(fenced.ReplaceAllString(text, ""), "code")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			if strings.Contains(file, "://") {
				continue
			}
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := fs.Stat(tree, target); err != nil || anchor != "" && !hasAnchor(all[target], anchor) {
				t.Errorf("%s: the link %s leads nowhere", name, match[1])
			}
			listed[target] = listed[target] || name == "README.md"
		}
	}
	for name := range all {
		if !listed[name] {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}

// declared returns the top-level names of each public package, and the methods of each of their types.
func declared(t *testing.T) map[string][]string {
	names := map[string][]string{}
	for _, dir := range []string{"mpi", "mpi/mpitest", "datatype", "op", "params", "mpierr", "framework", "framework/*", "framework/*/*"} {
		files, _ := fs.Glob(tree, dir+"/*.go") // the patterns are well formed
		for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), "../../../"+name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			add := func(owner string, ids ...*ast.Ident) {
				for _, id := range ids {
					names[owner] = append(names[owner], id.Name)
				}
			}
			ast.Inspect(file, func(node ast.Node) bool {
				switch n := node.(type) {
				case *ast.ValueSpec:
					add(file.Name.Name, n.Names...)
				case *ast.TypeSpec:
					add(file.Name.Name, n.Name)
				case *ast.FuncDecl:
					if n.Recv == nil {
						add(file.Name.Name, n.Name)
					} else if owner := receiver(n); file.Name.Name == "mpi" && ast.IsExported(owner) {
						add(owner, n.Name)
					}
				default:
					return true
				}
				return false
			})
		}
	}
	return names
}

func receiver(method *ast.FuncDecl) string {
	for node := range ast.Preorder(method.Recv.List[0].Type) {
		if id, ok := node.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

func TestGoNamesExist(t *testing.T) {
	names := declared(t)
	names["Status"] = append(names["Status"], "Source", "Tag", "Bytes")
	for page, text := range pages(t) {
		for _, match := range qualified.FindAllStringSubmatch(text, -1) {
			if members, ours := names[match[1]]; ours && !slices.Contains(members, match[2]) {
				t.Errorf("%s: there is no %s", page, match[0])
			}
		}
	}
}

// The reference page is the truth, since a test of conf holds it to the declarations.
func TestParametersExist(t *testing.T) {
	all := pages(t)
	known := parameter.FindAllString(all["docs/parameters.md"], -1)
	known = append(known, "mpi_hw_resource_type", "mpi_shared_memory", "coll_star_max_ranks", "btl_tcp", "mpi_f08") // hints, the guide's own, a TOML table, a Fortran module
	for page, text := range all {
		for _, match := range parameter.FindAllStringSubmatch(text, -1) {
			name := match[1]
			if !slices.ContainsFunc(known, func(k string) bool { return k == name || strings.HasSuffix(name, "_") && strings.HasPrefix(k, name) }) {
				t.Errorf("%s: there is no parameter %s", page, name)
			}
		}
	}
}
