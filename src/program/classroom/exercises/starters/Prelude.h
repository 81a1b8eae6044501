// What the grader puts before a student's file.

// OpenCL promises no order among work-items, though a CPU keeps to one. So each input runs twice, and a
// launch in three dimensions is the sign to number the work-items from the other end.
size_t maybe_mirrored(size_t id, size_t size) {
    return get_work_dim() == 3 ? size - 1 - id : id;
}
#define get_global_id(d) maybe_mirrored(get_global_id(d), get_global_size(d))
#define get_group_id(d) maybe_mirrored(get_group_id(d), get_num_groups(d))
#define get_local_id(d) maybe_mirrored(get_local_id(d), get_local_size(d))

// A kernel prints only on the input that the grader shows.
#ifdef QUIET
#undef printf
#define printf 0 && printf
#endif

// The transpose notes, for each element, the first local id of the work-item that touched it.
#define MATRICES global const int *source, global int *target, global int *readers, global int *writers
#define READ(index) noted_read(source, readers, (index))
#define WRITE(index, value) noted_write(target, writers, (index), (value))

int noted_read(global const int* source, global int* readers, size_t index) {
    readers[index] = get_local_id(0);
    return source[index];
}

void noted_write(global int* target, global int* writers, size_t index, int value) {
    writers[index] = get_local_id(0);
    target[index] = value;
}
