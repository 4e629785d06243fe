// What only the standard's interface exports. Each of its handles fits in an int as it is.

#define AS_INTEGER(kind) \
	ENTRY(int, MPI_##kind##_toint, (word handle)) { return handle; } \
	ENTRY(word, MPI_##kind##_fromint, (int handle)) { return handle; }

AS_INTEGER(Comm) AS_INTEGER(Group) AS_INTEGER(Type) AS_INTEGER(Op) AS_INTEGER(Request) AS_INTEGER(Message)
AS_INTEGER(Win) AS_INTEGER(Info) AS_INTEGER(Errhandler) AS_INTEGER(Session) AS_INTEGER(File)
