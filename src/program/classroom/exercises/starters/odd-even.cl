// One phase of odd-even transposition, with ceil(count / 2) work-items.
//
// If `odd` is 0, put the pairs (0, 1), (2, 3), .. in ascending order; if it is 1, the pairs (1, 2),
// (3, 4), .. A key without a partner stays. Groups are whole, so a few more work-items than that run.

kernel void odd_even(global int* keys, uint count, uint odd) {
    const uint id = get_global_id(0);
    // Your code goes here.
}
