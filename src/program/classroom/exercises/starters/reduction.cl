// A sum for each work-group. The grader defines GROUP, the size of a group, as 16.
//
// Work-item `id` owns numbers[id], if that is below `count`. Add each group's numbers in local memory,
// halving the work-items that take part at each step, and write the total to sums[group]. Every
// work-item of a group must reach every barrier.

kernel void reduction(global const int* numbers, global int* sums, uint count) {
    local int partial[GROUP];
    const uint id = get_global_id(0);
    const uint lane = get_local_id(0);
    // Your code goes here.
}
