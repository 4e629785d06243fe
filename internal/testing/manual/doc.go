// Package manual has the tests that hold README.md and docs/ to the tree: their
// links lead somewhere, and the Go names and parameters that they mention exist.
package manual
