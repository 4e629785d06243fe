// What the generated tables of a description need.

struct handle_pair {
	word theirs;
	int ours;
};

enum { LACKING = 0x7f000000 }; // the core's name for a predefined handle that it does not have

// A number that is no constant of the program's interface may be one of the core's. So the core
// gets it moved to where there are none, and cmpi's asGiven moves it back for the error message.
enum { STRAY = -0x60000000, STRAY_RANGE = 1 << 24 };

static inline int stray(int v) { return STRAY + (v > -STRAY_RANGE && v < STRAY_RANGE ? v : STRAY_RANGE - 1); }
static inline int as_given(int v) { return v > STRAY - STRAY_RANGE && v < STRAY + STRAY_RANGE ? v - STRAY : v; }

enum { STRAY_BIT = 1 << 30 };
