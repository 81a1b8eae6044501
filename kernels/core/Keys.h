// Key traits: the one place where kernels learn what a key is.
//
// Memory always holds a key's own bits (Stored). Kernels compare its code (Key): an unsigned integer
// whose ascending order is the wanted order. encode() and decode() are inverse bijections, so no bit
// changes and floats need no floating-point support. `flip` comes from the host and carries the sign
// of integers and the direction.
//
// Build options: KEY_BITS (8 to 64), MANTISSA_BITS (0 for integers), VALUE_BITS (0 for keys alone, 32 or 64),
// NUMPY_ORDER (0; or 1 for NaNs last in both directions; or 2 for all NaNs equal too, and both zeros). For records of a
// key and a value of the same size, KEY_FIRST says which of the two comes first.
#include "core/Language.h"

#if KEY_BITS != 8 && KEY_BITS != 16 && KEY_BITS != 32 && KEY_BITS != 64
#error "KEY_BITS must be 8, 16, 32 or 64"
#endif
#if !defined(MANTISSA_BITS) || MANTISSA_BITS < 0 || MANTISSA_BITS > KEY_BITS - 2
#error "MANTISSA_BITS must leave room for a sign and an exponent"
#endif
#if !defined(VALUE_BITS) || (VALUE_BITS != 0 && VALUE_BITS != 32 && VALUE_BITS != 64)
#error "VALUE_BITS must be 0, 32 or 64"
#endif

#if !defined(NUMPY_ORDER) || NUMPY_ORDER > (MANTISSA_BITS ? 2 : 0)
#error "NUMPY_ORDER must be 0, or for floats up to 2"
#endif

#define UNSIGNED_8 uchar
#define UNSIGNED_16 ushort
#define UNSIGNED_32 uint
#define UNSIGNED_64 ulong
#define STORED PASTE(UNSIGNED_, KEY_BITS)

#if KEY_BITS == 64
#define KEY ulong
#define CODE_BITS 64
#else
#define KEY uint
#define CODE_BITS 32
#endif

typedef STORED Stored;
typedef KEY Key;
#if VALUE_BITS == 64
typedef ulong Value;
#else
typedef uint Value;
#endif

#define KEY_MAX (~(Key)0 >> (CODE_BITS - KEY_BITS))
#define KEY_SIGN ((Key)1 << (KEY_BITS - 1))

// These are macros so that they serve vectors of keys too.

// +0 for either zero, and the positive quiet NaN for any NaN.
#define STANDARD_FORM_OF(x, sign, mantissa) \
    (((x) & ((sign)-1)) == 0                \
         ? (x)&0                            \
         : (((x) & ((sign)-1)) > (sign)-1 - (mantissa) ? ((x)&0) + ((sign)-1 - (mantissa) / 2) : (x)))

#define MANTISSA_MASK (((Key)1 << MANTISSA_BITS) - 1)
#define STANDARD_FORM(x) STANDARD_FORM_OF(x, KEY_SIGN, MANTISSA_MASK)

// The sign flip orders -NaN, -inf .. +inf, +NaN. The wrapping subtraction carries -NaN to the top.
#define SIGN_SPREAD(x) ((Key)0 - ((x) >> (KEY_BITS - 1)))
#define FLOAT_CODE(x) ((((x) ^ (SIGN_SPREAD(x) | KEY_SIGN)) - MANTISSA_MASK) & KEY_MAX)
#define UNFLIP_SIGN(x) ((x) ^ (~SIGN_SPREAD(x) | KEY_SIGN))
#define FLOAT_BITS(x) UNFLIP_SIGN(((x) + MANTISSA_MASK) & KEY_MAX)

#if NUMPY_ORDER
// Descending is the ascending order of the negated keys. With 2 the bits of zeros and NaNs are lost.
#define ENCODE(x, flip) FLOAT_CODE((NUMPY_ORDER == 2 ? STANDARD_FORM(x) : (x)) ^ ((Key)(flip)&KEY_SIGN))
#define DECODE(x, flip) (FLOAT_BITS(x) ^ ((Key)(flip)&KEY_SIGN))
#elif MANTISSA_BITS
#define ENCODE(x, flip) (FLOAT_CODE(x) ^ (flip))
#define DECODE(x, flip) FLOAT_BITS((x) ^ (flip))
#else
#define ENCODE(x, flip) ((x) ^ (flip))
#define DECODE(x, flip) ((x) ^ (flip))
#endif

INLINE Key encode(Stored bits, Key flip) {
    return ENCODE((Key)bits, flip);
}

INLINE Stored decode(Key key, Key flip) {
    return (Stored)DECODE(key, flip);
}

INLINE uint bit_length(Key x) {
    return CODE_BITS - (uint)clz(x);
}

// PAIRED records each hold a key and its value. The GPU's sorts reach their arrays through these cells, so that such
// records need no splitting and joining. The keys of any other record are read by jobs/records/Fields.cl.
#ifdef KEY_FIRST
#if VALUE_BITS != KEY_BITS
#error "a record's key and value have the same size"
#endif
#define PAIRED 1
// A vector, since Mesa copies a structure wrongly. A CPU's buffer may be the caller's own memory, which is aligned only
// for each half.
#if KEY_BITS == 32
typedef uint2 KeyCell __attribute__((aligned(ON_CPU ? 4 : 8)));
#else
typedef ulong2 KeyCell __attribute__((aligned(ON_CPU ? 8 : 16)));
#endif
typedef KeyCell ValueCell;
// A store to a vector's component may write both.
#define KEY_IN(cell) ((global Stored*)&(cell))[1 - KEY_FIRST]
#define VALUE_IN(cell) ((global Stored*)&(cell))[KEY_FIRST]
#else
#define PAIRED 0
typedef Stored KeyCell;
typedef Value ValueCell;
#define KEY_IN(cell) (cell)
#define VALUE_IN(cell) (cell)
#endif

// Keys and the values that travel with them. In an argsort the input has no values (each is its
// position) and the output has no keys: the missing pointer is null. Both point to the same records, if there are any.
typedef struct {
    global KeyCell* keys;
    global ValueCell* values;
} Arrays;

#define KEYS_PARAMETER(name) global KeyCell *name##_keys, ulong name##_keys_at
#define KEYS(name) (name##_keys + name##_keys_at)

// A kernel takes Arrays as two buffers, each with an offset in elements. Records are in the first.
#define ARRAYS_PARAMETER(name) KEYS_PARAMETER(name), global ValueCell *name##_values, ulong name##_values_at
#if PAIRED
#define ARRAYS(name) make_arrays(KEYS(name), KEYS(name))
#else
#define ARRAYS(name) make_arrays(KEYS(name), name##_values + name##_values_at)
#endif

INLINE Arrays make_arrays(global KeyCell* keys, global ValueCell* values) {
    const Arrays arrays = {keys, values};
    return arrays;
}

INLINE Value value_at(Arrays from, ulong index) {
    return PAIRED || from.values ? VALUE_IN(from.values[index]) : (Value)index;
}

#if PAIRED
INLINE void load_record(global const KeyCell* record, Key* key, Value* value) {
    const KeyCell whole = *record;
    *key = KEY_FIRST ? whole.s0 : whole.s1;
    *value = KEY_FIRST ? whole.s1 : whole.s0;
}

INLINE void store_record(global KeyCell* record, Stored key, Value value) {
    *record = KEY_FIRST ? (KeyCell)(key, value) : (KeyCell)(value, key);
}
#endif

// Copies one key and its value.
INLINE void move_entry(Arrays from, ulong source, Arrays to, ulong target) {
    if (!VALUE_BITS || to.keys) {
        to.keys[target] = from.keys[source];
    }
#if VALUE_BITS && !PAIRED
    to.values[target] = value_at(from, source);
#endif
}
