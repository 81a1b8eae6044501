// Runs the kernels of OddEvenSort.cl on many inputs in one launch, in the way of ProveBitonic.cl.
#include "OddEvenSort.cl"

#define ROWS_OF(name)                                                                                  \
    kernel void rows_of_##name(global int* rows, uint stride, uint count, uint odd, uint descending) { \
        name((global void*)(rows + get_global_id(1) * stride), count, odd, descending);                \
    }

ROWS_OF(odd_even_naive)
ROWS_OF(odd_even_half)
ROWS_OF(odd_even_int4)
