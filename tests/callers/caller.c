/* A caller of the C interface, which tests/systems.sh builds for each system. It exits with 0 if all is right. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <clsort/clsort.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* what) {
    if (!holds) {
        fprintf(stderr, "%s went wrong. The last error: %s\n", what, clsort_last_error());
        ++failures;
    }
}

/* A library that read past the size that a request states would find these bytes. */
static struct {
    clsort_request request;
    unsigned char after[1024];
} fenced;

static clsort_request* new_request(uint32_t operation, uint32_t key_type, uint64_t count) {
    const clsort_request request = {
        .size = sizeof request, .operation = operation, .key_type = key_type, .count = count};
    memset(fenced.after, 0xFF, sizeof fenced.after);
    fenced.request = request;
    return &fenced.request;
}

static void sort_host_memory(void) {
    float keys[] = {3, -1, 2, 9, 8, 7};
    uint64_t order[6];
    const uint32_t offsets[] = {0, 3, 6};
    clsort_request* request = new_request(CLSORT_ARGSORT, CLSORT_F32, 6);
    request->keys.host = keys;
    request->values.host = order;
    request->value_size = 8;
    request->offsets.host = (void*)offsets;
    request->offset_size = 4;
    request->segment_count = 2;
    expect(clsort_sort_host(NULL, request) == CLSORT_OK && order[0] == 1 && order[3] == 5, "An argsort of segments");

    float largest[2];
    request = new_request(CLSORT_TOP, CLSORT_F32, 6);
    request->descending = 1;
    request->keys.host = keys;
    request->top = 2;
    request->top_keys.host = largest;
    expect(clsort_sort_host(NULL, request) == CLSORT_OK && largest[0] == 9 && largest[1] == 8, "Top-k");

    request->key_type = 0;
    expect(clsort_sort_host(NULL, request) == CLSORT_BAD_ARGUMENT && *clsort_last_error() != 0, "A refusal");
}

static void sort_a_buffer(void) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    int keys[] = {99, 3, 1, 2};
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof keys, keys, NULL);
    clsort_request* request = new_request(CLSORT_SORT, CLSORT_I32, 3);
    request->keys.buffer = buffer;
    request->keys.offset = 1;

    clsort_sorter* sorter = NULL;
    cl_event done = NULL;
    expect(clsort_create(queue, &sorter) == CLSORT_OK, "clsort_create");
    expect(clsort_set_option(sorter, CLSORT_OPTION_DEVICE_MEMORY, 64 << 20) == CLSORT_OK, "clsort_set_option");
    expect(clsort_reserve(sorter, request) == CLSORT_OK, "clsort_reserve");
    expect(clsort_enqueue(sorter, request, 0, NULL, &done) == CLSORT_OK, "clsort_enqueue");
    expect(clsort_wait_event(done) == CLSORT_OK && clsort_finish(sorter) == CLSORT_OK, "Waiting");
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof keys, keys, 0, NULL, NULL);
    expect(keys[0] == 99 && keys[1] == 1 && keys[3] == 3, "A sort of a buffer");
    request->count = 4;
    expect(clsort_enqueue(sorter, request, 0, NULL, NULL) == CLSORT_OUT_OF_RANGE, "A range past the end");
    clsort_release_event(done);
    clsort_destroy(sorter);
}

int main(void) {
    sort_host_memory();
    sort_a_buffer();
    expect(strchr(clsort_version(), '.') != NULL, "clsort_version");
    return failures;
}
