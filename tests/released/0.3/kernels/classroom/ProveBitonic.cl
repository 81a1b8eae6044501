// Runs the kernels of BitonicSort.cl, as they are, on many inputs in one launch.
//
// The inputs are rows, `stride` keys apart. The second dimension of the launch chooses the row; the
// kernels look only at the first, so each sees an ordinary launch on an array of its own.
#include "BitonicSort.cl"

#define MY_ROW (global void*)(rows + get_global_id(1) * stride)

kernel void rows_of_bitonic_scalar(global int* rows, uint stride, uint items, uint stage, uint pass, uint descending) {
    bitonic_scalar(MY_ROW, items, stage, pass, descending);
}

kernel void rows_of_bitonic_first_stage(global int* rows, uint stride, uint items, uint descending) {
    bitonic_first_stage(MY_ROW, items, descending);
}

kernel void rows_of_bitonic_int4(global int* rows, uint stride, uint items, uint stage, uint pass, uint descending) {
    bitonic_int4(MY_ROW, items, stage, pass, descending);
}
