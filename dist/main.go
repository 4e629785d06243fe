// Dist installs ompi-go as other MPIs are installed, or makes its packages. It takes a C
// compiler, and Linux. From the module's root:
//
//	go run ./dist -prefix DIR
//	go run ./dist -package DIR
//
// The first installs a tree that can be moved. The second writes that tree as a tarball and as a .deb.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

func main() {
	root := flag.String("prefix", "", "install into this `folder`")
	packages := flag.String("package", "", "write a tarball and a .deb into this `folder`")
	flag.Parse()
	if flag.NArg() > 0 || *root == "" && *packages == "" {
		flag.Usage()
		os.Exit(2)
	}
	syscall.Umask(0o022) // an installation is for all users
	if err := distribute(*root, *packages); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func distribute(root, packages string) (err error) {
	if root != "" {
		if root, err = filepath.Abs(root); err != nil {
			return err
		}
		if err := checkPrefix(root); err != nil {
			return err
		}
	}
	if packages != "" {
		if err := os.MkdirAll(packages, 0o755); err != nil {
			return err
		}
	}
	staging, err := os.MkdirTemp("", "ompi-go-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	t, err := buildTree(filepath.Join(staging, "tree"))
	if err == nil && root != "" {
		err = t.install(root)
	}
	if err == nil && packages != "" {
		err = errors.Join(t.writeTarball(packages), t.writeDeb(packages, staging))
	}
	return err
}

// output runs a command, whose complaints go to the user.
func output(env []string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(out)), nil
}
