// Package proof holds the tests that load the whole library: the known pitfalls
// of MPI, the limits, large jobs, and a soak.
//
// The soak takes some seconds. To scale it up, or to try other traffic:
//
//	go test ./internal/testing/e2e/proof -run Soak -v -timeout 0 -soak.messages 10000000 -soak.seed 7
//
// If a rank has grown, -soak.profiles FOLDER keeps its heap profile of each epoch.
package proof
