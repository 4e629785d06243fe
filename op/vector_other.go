//go:build !amd64 || purego

package op

func vectorLoop(string) loop { return nil }
