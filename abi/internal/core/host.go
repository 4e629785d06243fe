package main

/*
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef intptr_t word;
typedef struct { int code, keep; word value; } copied;

static word thread(void) { return (word)pthread_self(); }
static void flush(void) { fflush(NULL); }
static void release(word memory) { free((void *)memory); }

static word allocate(size_t size, size_t alignment) {
	void *memory;
	return posix_memalign(&memory, alignment, size) ? 0 : (word)memory;
}

static void reduce(word fn, word in, word inout, long count, int type, _Bool large) {
	int small = count;
	((void (*)(word, word, void *, int *))fn)(in, inout, large ? (void *)&count : &small, &type);
}

static copied copy_attribute(word fn, int object, int key, word extra, word value) {
	copied c = {0};
	c.code = ((int (*)(int, int, word, word, word *, int *))fn)(object, key, extra, value, &c.value, &c.keep);
	return c;
}

static int delete_attribute(word fn, int object, int key, word value, word extra) {
	return ((int (*)(int, int, word, word))fn)(object, key, value, extra);
}

static int query_request(word fn, word extra, word status) { return ((int (*)(word, word))fn)(extra, status); }
static int free_request(word fn, word extra) { return ((int (*)(word))fn)(extra); }
static int cancel_request(word fn, word extra, _Bool complete) { return ((int (*)(word, int))fn)(extra, complete); }

static void handle_error(word fn, int object, int code) { ((void (*)(int *, int *, ...))fn)(&object, &code); }
*/
import "C"

import "github.com/ompi-go/ompi-go/abi/internal/cmpi"

// host is a cmpi.Host.
type host struct{}

func (host) Thread() cmpi.Word     { return cmpi.Word(C.thread()) }
func (host) Flush()                { C.flush() }
func (host) Free(memory cmpi.Word) { C.release(C.word(memory)) }

func (host) Allocate(size, alignment int) cmpi.Word {
	return cmpi.Word(C.allocate(C.size_t(size), C.size_t(alignment)))
}

func (host) Reduce(fn, in, inout cmpi.Word, count int, t int32, large bool) {
	C.reduce(C.word(fn), C.word(in), C.word(inout), C.long(count), C.int(t), C._Bool(large))
}

func (host) CopyAttribute(fn cmpi.Word, object, key int32, extra, value cmpi.Word) (copied cmpi.Word, keep bool, code int) {
	c := C.copy_attribute(C.word(fn), C.int(object), C.int(key), C.word(extra), C.word(value))
	return cmpi.Word(c.value), c.keep != 0, int(c.code)
}

func (host) DeleteAttribute(fn cmpi.Word, object, key int32, value, extra cmpi.Word) (code int) {
	return int(C.delete_attribute(C.word(fn), C.int(object), C.int(key), C.word(value), C.word(extra)))
}

func (host) QueryRequest(fn, extra, status cmpi.Word) (code int) {
	return int(C.query_request(C.word(fn), C.word(extra), C.word(status)))
}

func (host) FreeRequest(fn, extra cmpi.Word) (code int) {
	return int(C.free_request(C.word(fn), C.word(extra)))
}

func (host) CancelRequest(fn, extra cmpi.Word, complete bool) (code int) {
	return int(C.cancel_request(C.word(fn), C.word(extra), C._Bool(complete)))
}

func (host) HandleError(fn cmpi.Word, object int32, code int) {
	C.handle_error(C.word(fn), C.int(object), C.int(code))
}
