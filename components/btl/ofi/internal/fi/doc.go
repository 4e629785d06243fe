// Package fi is the part of libfabric that the BTL needs: one reliable datagram
// endpoint, with messages, remote memory and a doorbell. It is built with cgo and
// the tag libfabric, against libfabric's headers, and loads the library at run time.
//
// It meets the modes that providers ask for, so that its user sees none of them.
// Every operation has a [Buffer], which holds its context, and all memory that an
// operation names is registered if the provider wants that.
package fi
