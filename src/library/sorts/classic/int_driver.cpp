#include "sorts/classic/int_driver.hpp"

#include <bit>
#include <utility>

namespace clsort {
namespace {

/// The kernels take no offset, and read int4s. A buffer over host memory may be no better aligned than that memory.
bool starts_on_a_vector(const DeviceArray& keys) {
    return keys.offset == 0 &&
           reinterpret_cast<std::uintptr_t>(keys.buffer.getInfo<CL_MEM_HOST_PTR>()) % sizeof(cl_int4) == 0;
}

}  // namespace

IntDriver::IntDriver(BuildContext context, std::uint32_t length, std::int32_t padding)
    : context_{std::move(context)}, length_{length}, padding_{padding} {
    if (!keys_are_ints()) {
        build_converters();
    }
}

Scratch IntDriver::scratch(std::uint32_t length, const Scratch& inner) {
    Scratch scratch;
    scratch.take(length * sizeof(cl_int), Need::Kind::buffer);
    scratch.nest(inner);
    return scratch;
}

// These kernels launch many times, and need two more unless the count is a power of two.
TrialCases IntDriver::cases(const Problem& problem, std::uint64_t /*most*/) {
    Request request = problem.request;
    const std::uint64_t most = info(problem.algorithm).quadratic ? 64 : 1024;
    request.count = std::min(request.count, most - (std::has_single_bit(request.count) ? 0 : 1));
    return {trial_case(problem, request)};
}

void IntDriver::enqueue(Chain& chain, const DeviceData& data, Arena arena) {
    const cl::Buffer ints = arena.take(scratch(length_)).at({0}).buffer;
    if (keys_are_ints() && starts_on_a_vector(data.keys)) {
        sort_ints(chain, data.keys.buffer, arena);
        return;
    }
    build_converters();
    const Problem& problem = context_.problem;

    const auto count = static_cast<cl_uint>(problem.request.count);
    const auto flip = static_cast<cl_uint>(KeyOrder{problem.request.type, false}.flip());
    const unsigned group = problem.classic_group();
    chain.launch_range(keys_to_ints_, covering(length_, group), data.keys, count, flip, ints, length_, padding_);
    sort_ints(chain, ints, arena);
    chain.launch_range(ints_to_keys_, covering(count, group), data.keys, count, flip, ints);
}

bool IntDriver::keys_are_ints() const {
    return context_.problem.request.type == i32 && context_.problem.request.count == length_;
}

void IntDriver::build_converters() {
    if (keys_to_ints_() == nullptr) {
        const std::string options = context_.problem.key_options();
        const unsigned group = context_.problem.classic_group();
        ints_to_keys_ = context_.kernel("sorts/classic/ClassicKeys.cl", options, "ints_to_keys", group);
        keys_to_ints_ = context_.kernel("sorts/classic/ClassicKeys.cl", options, "keys_to_ints", group);
    }
}

}  // namespace clsort
