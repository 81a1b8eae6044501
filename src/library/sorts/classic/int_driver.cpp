#include "sorts/classic/int_driver.hpp"

namespace clsort {
namespace {

/// The kernels take no offset, and read int4s. A buffer over host memory may be no better aligned than that memory.
bool starts_on_a_vector(const DeviceArray& keys) {
    return keys.offset == 0 &&
           reinterpret_cast<std::uintptr_t>(cl::Buffer{keys.buffer, true}.getInfo<CL_MEM_HOST_PTR>()) %
                   sizeof(cl_int4) ==
               0;
}

}  // namespace

IntDriver::IntDriver(const BuildContext& context, std::uint32_t length, std::int32_t padding)
    : Driver{context},
      group_{context.problem.classic_group()},
      length_{length},
      padding_{padding},
      ints_{scratch_.take(length * sizeof(cl_int), Need::Kind::buffer)} {
    const BuildOptions options = context.problem.key_options();
    keys_to_ints_ = context.kernel("sorts/classic/ClassicKeys.cl", options, "keys_to_ints", group_);
    ints_to_keys_ = context.kernel("sorts/classic/ClassicKeys.cl", options, "ints_to_keys", group_);
}

// These kernels launch many times. Keys of another type than int always go through the copy.
TrialCases IntDriver::cases(const Problem& problem, std::uint64_t /*most*/) {
    Request request = problem.request;
    request.type = request.type == i32 ? u32 : request.type;
    request.count = std::min<std::uint64_t>(request.count, problem.wanted.starts_with("odd-even") ? 63 : 1023);
    return {trial_case(problem, request)};
}

void IntDriver::enqueue(Chain& chain, const DeviceData& data, Arena arena) {
    cl_mem ints = arena.take(scratch_).at(ints_).buffer;
    if (request_.type == i32 && request_.count == length_ && starts_on_a_vector(data.keys)) {
        sort_ints(chain, data.keys.buffer, arena);
        return;
    }
    const auto count = static_cast<cl_uint>(request_.count);
    const auto flip = static_cast<cl_uint>(KeyOrder{request_.type, false}.flip());
    chain.launch_range(keys_to_ints_, covering(length_, group_), data.keys, count, flip, ints, length_, padding_);
    sort_ints(chain, ints, arena);
    chain.launch_range(ints_to_keys_, covering(count, group_), data.keys, count, flip, ints);
}

}  // namespace clsort
