// How the package's kernels take their work: a size, and for each array a buffer and an offset in bytes.

#define ARRAY(type, name) global type *name##_buffer, ulong name##_offset
#define START(name) (name##_buffer + name##_offset / sizeof *name##_buffer)
#define AT(name, index) START(name)[index]

// python/native compiles some of the kernels for the host, where one call takes every index.
#ifndef __cplusplus
typedef long Long;
#define FOR_MY(index) for (Long index = get_global_id(0); index < size; index = size)
#endif
