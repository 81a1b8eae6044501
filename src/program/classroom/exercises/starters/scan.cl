// An exclusive prefix sum within each work-group. The grader defines GROUP, the size of a group, as 16.
//
// Work-item `id` owns numbers[id], if that is below `count`. Set sums[id] to the total of the numbers
// before it in its group: 3 1 4 1 gives 0 3 4 8. Four steps are enough, if the distance doubles at each.

kernel void scan(global const int* numbers, global int* sums, uint count) {
    local int partial[GROUP];
    const uint id = get_global_id(0);
    const uint lane = get_local_id(0);
    // Your code goes here.
}
