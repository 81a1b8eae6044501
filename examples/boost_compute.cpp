// Sorts the rows of a vector of Boost.Compute's, on its queue and after its events.
#define CL_TARGET_OPENCL_VERSION 120
#include <array>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <clsort/clsort.hpp>
#include <cstdio>

int main() try {
    namespace compute = boost::compute;
    compute::command_queue queue = compute::system::default_queue();
    const std::array numbers{3, 1, 2, 6, 5, 4};
    compute::vector<int> keys{6, queue.get_context()};
    const compute::wait_list filled{
        queue.enqueue_write_buffer_async(keys.get_buffer(), 0, sizeof numbers, numbers.data())};

    clsort::Sorter sorter{queue};
    sorter.enqueue(clsort::View<int>{keys.get_buffer(), keys.size()}, {.row_length = 3}, filled).wait();
    std::printf("%d %d\n", static_cast<int>(keys[0]), static_cast<int>(keys[3]));
    // Prints: 1 4
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
