package main

/*
#cgo linux LDFLAGS: -Wl,--wrap=sigaction -Wl,--wrap=pthread_create -Wl,--wrap=pthread_getattr_np

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef intptr_t word;
typedef struct { word words[8]; } arguments;

extern char **environ;

static word thread(void) { return (word)pthread_self(); }
static word environment(void) { return (word)environ; }
static void flush(void) { fflush(NULL); }
static void release(word memory) { free((void *)memory); }

static word allocate(size_t size, size_t alignment) {
	void *memory;
	return posix_memalign(&memory, alignment, size) ? 0 : (word)memory;
}

static int call(void *call_back, word fn, arguments a) { return ((int (*)(word, word *))call_back)(fn, a.words); }
static word ask(void *function, word argument) { return ((word (*)(word))function)(argument); }
*/
import "C"

import (
	"unsafe"

	"github.com/ompi-go/ompi-go/abi/internal/cmpi"
)

// host is a cmpi.Host. It holds functions of libmpi.so.
type host struct {
	callBack, currentCaller, pythonLineIn, threadID, positionOf unsafe.Pointer
}

func (h host) Caller() cmpi.Word { return cmpi.Word(C.ask(h.currentCaller, 0)) }

func (h host) PythonLine(thread cmpi.Word) cmpi.Word {
	return cmpi.Word(C.ask(h.pythonLineIn, C.word(thread)))
}

func (h host) ThreadID() cmpi.Word { return cmpi.Word(C.ask(h.threadID, 0)) }

func (h host) Position(id cmpi.Word) cmpi.Word { return cmpi.Word(C.ask(h.positionOf, C.word(id))) }

func (host) Thread() cmpi.Word     { return cmpi.Word(C.thread()) }
func (host) Environ() cmpi.Word    { return cmpi.Word(C.environment()) }
func (host) Flush()                { C.flush() }
func (host) Free(memory cmpi.Word) { C.release(C.word(memory)) }

func (host) Allocate(size, alignment int) cmpi.Word {
	return cmpi.Word(C.allocate(C.size_t(size), C.size_t(alignment)))
}

func (h host) Call(fn cmpi.Word, words [8]cmpi.Word) int {
	var a C.arguments
	for i, w := range words {
		a.words[i] = C.word(w)
	}
	return int(C.call(h.callBack, C.word(fn), a))
}
