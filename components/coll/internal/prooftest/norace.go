//go:build !race

package prooftest

const race = false
