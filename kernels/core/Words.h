// Runs ACTION(Word) for the widest type whose size divides `multiple`.
#define WITH_WIDEST_WORD(multiple, ACTION) \
    if ((multiple) % 16 == 0) {            \
        ACTION(uint4)                      \
    } else if ((multiple) % 8 == 0) {      \
        ACTION(ulong)                      \
    } else if ((multiple) % 4 == 0) {      \
        ACTION(uint)                       \
    } else if ((multiple) % 2 == 0) {      \
        ACTION(ushort)                     \
    } else {                               \
        ACTION(uchar)                      \
    }
