// One comparator: the step of which every sorting network is made.
//
// One work-item runs. Leave the smaller of keys[0] and keys[1] first; or, if `descending` is 1, the
// larger. A key may be any int.

kernel void comparator(global int* keys, uint descending) {
    // Your code goes here.
}
