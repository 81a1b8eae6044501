// A caller of the C++ wrapper, which tests/systems.sh builds for each system. It exits with 0 if all is right.
#include <clsort/clsort.hpp>
#include <cstdint>
#include <vector>

namespace {

using Ints = std::vector<int>;

bool jobs_are_right() {
    Ints keys{4, 1, 2, 9, 0, 5};
    std::vector<double> values{4, 1, 2, 9, 0, 5};
    const auto order = clsort::argsort<std::uint32_t>(keys, {true});
    Ints least(2);
    Ints where(2);
    clsort::sort(clsort::top(keys, least, where));
    const Ints starts{0, 2, 6};
    clsort::Sorter sorter;
    sorter.limit_device_memory(64 << 20);
    sorter.sort(clsort::pairs(keys, values), {false, 0, starts});
    const bool segments = keys == Ints{1, 4, 0, 2, 5, 9} && values[1] == 4;
    sorter.sort(keys, {true, 3});
    return order[0] == 3 && where == Ints{4, 1} && segments && keys == Ints{4, 1, 0, 9, 5, 2};
}

bool a_refusal_is_thrown() {
    try {
        clsort::sort(Ints{1, 2, 3}, {false, 2});
    } catch (const clsort::Error& error) {
        return error.status() == CLSORT_BAD_OFFSETS;
    }
    return false;
}

}  // namespace

int main() {
    return jobs_are_right() && a_refusal_is_thrown() ? 0 : 1;
}
