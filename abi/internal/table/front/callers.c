// Who has made a call: the address that it returns to, or a line of Python's. cmpi/callers.go names them.

// A python_line lasts for ever, and so does its code. Its address stands for a caller, with PYTHON_LINE set.
struct python_line {
	char *function, *file;
	long line;
	void *code;
	struct python_line *next;
};

#define PYTHON_LINE ((word)1 << 62)

// These are in every Python from 3.9 on. In any other program they are null.
static struct {
	int (*Py_IsInitialized)(void);
	void *(*PyGILState_GetThisThreadState)(void);
	int (*PyGILState_Ensure)(void);
	void (*PyGILState_Release)(int);
	void (*PyErr_Fetch)(void **, void **, void **), (*PyErr_Restore)(void *, void *, void *);
	void *(*PyEval_GetFrame)(void), *(*PyFrame_GetCode)(void *);
	int (*PyFrame_GetLineNumber)(void *);
	void *(*PyObject_GetAttrString)(void *, const char *), *(*PySys_GetObject)(const char *), *(*PyObject_CallObject)(void *, void *);
	void *(*PyLong_FromUnsignedLong)(unsigned long), *(*PyDict_GetItem)(void *, void *);
	const char *(*PyUnicode_AsUTF8)(void *);
	void (*Py_DecRef)(void *);
	int found;
} python;

static void find_python(void) {
#define HAS(name) (python.name = dlsym(RTLD_DEFAULT, #name))
	python.found = HAS(Py_IsInitialized) && HAS(PyGILState_GetThisThreadState) && HAS(PyGILState_Ensure) && HAS(PyGILState_Release) &&
		HAS(PyErr_Fetch) && HAS(PyErr_Restore) && HAS(PyEval_GetFrame) && HAS(PyFrame_GetCode) && HAS(PyFrame_GetLineNumber) &&
		HAS(PyObject_GetAttrString) && HAS(PySys_GetObject) && HAS(PyObject_CallObject) && HAS(PyLong_FromUnsignedLong) &&
		HAS(PyDict_GetItem) && HAS(PyUnicode_AsUTF8) && HAS(Py_DecRef);
	dlerror(); // a failed search is not the program's
}

static int on_python_thread(void) { return python.found && python.Py_IsInitialized() && python.PyGILState_GetThisThreadState(); }

static char *python_text(void *object, const char *attribute) {
	void *string = python.PyObject_GetAttrString(object, attribute);
	const char *text = string ? python.PyUnicode_AsUTF8(string) : NULL;
	char *copy = strdup(text ? text : "");
	python.Py_DecRef(string);
	return copy;
}

// line_of returns 0 once a program that makes code as it runs has used up the lines.
// Ordering rule: a line is whole before it heads its list. Threads that add at once may lose one, and add it again.
static word line_of(void *frame) {
	enum { LISTS = 1021, MOST_LINES = 1 << 16 };
	static struct python_line *lists[LISTS];
	static int lines;
	void *code = python.PyFrame_GetCode(frame);
	long line = python.PyFrame_GetLineNumber(frame);
	struct python_line **list = &lists[((uintptr_t)code + line) % LISTS], *l = LOAD(*list);
	while (l && (l->code != code || l->line != line))
		l = l->next;
	if (!l && lines < MOST_LINES && (l = malloc(sizeof *l))) {
		*l = (struct python_line){python_text(code, "co_name"), python_text(code, "co_filename"), line, code, LOAD(*list)};
		lines++, STORE(*list, l);
	} else
		python.Py_DecRef(code);
	return l && l->function && l->file ? PYTHON_LINE | (word)l : 0;
}

// python_line_in returns the line that a thread is at, or 0. It waits for the interpreter's lock, so the caller must hold none of ours.
static word python_line_in(pthread_t thread) {
	if (!python.found || !python.Py_IsInitialized())
		return 0;
	void *error[3], *frames = NULL, *key = NULL, *frame = NULL, *list_frames;
	int state = python.PyGILState_Ensure();
	python.PyErr_Fetch(error, error + 1, error + 2);
	if (pthread_equal(thread, pthread_self()))
		frame = python.PyEval_GetFrame();
	else if ((list_frames = python.PySys_GetObject("_current_frames")) && (frames = python.PyObject_CallObject(list_frames, NULL)) &&
		(key = python.PyLong_FromUnsignedLong((unsigned long)thread)))
		frame = python.PyDict_GetItem(frames, key);
	word line = frame ? line_of(frame) : 0;
	python.Py_DecRef(key), python.Py_DecRef(frames);
	python.PyErr_Restore(error[0], error[1], error[2]);
	python.PyGILState_Release(state);
	return line;
}

// exact_caller prefers a line of Python's to an address in the extension that calls for it.
static word exact_caller(word address) {
	word line = self.place == IN_PROGRAM && !self.handlers && on_python_thread() ? python_line_in(pthread_self()) : 0;
	return line ? line : address;
}

// current_caller is for Go. In Python it gives the thread, with PYTHON_THREAD set, unless the line has been noted.
static word current_caller(void) {
#define PYTHON_THREAD ((word)1 << 61)
	if (self.place != IN_GO)
		return 0;
	return self.caller & PYTHON_LINE || !on_python_thread() ? self.caller : PYTHON_THREAD | (word)pthread_self();
}
