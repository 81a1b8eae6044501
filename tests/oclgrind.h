// Comes before each kernel file under Oclgrind.

// It cannot run what inlining leaves behind.
#define INLINE static

// The CPU kernels load whole vectors, and mask the lanes past the end after converting them. Oclgrind rejects any
// uninitialised lane in a call of a built-in function, but follows each lane through a plain conversion.
#define convert_uint4(v) __builtin_convertvector(v, uint4)
#define convert_uint8(v) __builtin_convertvector(v, uint8)
#define convert_ulong4(v) __builtin_convertvector(v, ulong4)
