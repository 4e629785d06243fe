// Package mca holds the MCA parameters of one session: where their values come
// from, and the declarations that give them a type and a meaning. Package params
// is the part of it that components see.
//
// [Load] reads the sources. They are, strongest first: the override file, the
// program, the command line, the environment, the tune files, the user's file
// and the system's file. Parameters are then declared in a [Scope].
//
// A declaration returns the winning value at once, so hot paths read plain
// fields. A bad value gives the default, and [Set.Err] reports it with its file
// and line once everything is declared.
//
// A Set is filled by one goroutine. After that any number may read it.
package mca
