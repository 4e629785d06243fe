//go:build !linux

package cmpi

func awaitsSibling(string) bool { return false }
