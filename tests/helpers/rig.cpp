#include "helpers/rig.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "devices/check.hpp"
#include "os/system.hpp"
#include "runtime/devices.hpp"
#include "selftest/guarded_sort.hpp"

namespace clsort::test {
namespace {

cl::Device test_device() {
    const std::string type = os::environment("CLSORT_TEST_DEVICE");
    return select_device(take_inventory(), {std::nullopt, type.empty() ? "all" : type, std::nullopt}).device;
}

DeviceFacts shrunk_facts(const cl::Device& device, const std::function<void(DeviceFacts&)>& shrink) {
    DeviceFacts facts = read_facts(device);
    if (shrink) {
        shrink(facts);
    }
    return facts;
}

HostData without_trespass(GuardedResult result) {
    EXPECT_EQ(result.trespass, std::nullopt);
    return std::move(result.data);
}

testing::AssertionResult judge(const Request& request, const Method& method, const HostData& input,
                               const HostData& result) {
    if (const auto fault = Checker{request, input}.find_fault(result)) {
        return testing::AssertionFailure() << fmt::format(
                   "{} [{}] on {} {} keys, {}, {}-byte values, {} segments, {}: {}", method.name(), method.tuning,
                   request.count, request.type.name, request.descending ? "descending" : "ascending",
                   request.value_bytes, request.segment_count(), job_of(request).name, *fault);
    }
    return testing::AssertionSuccess();
}

}  // namespace

HostArray array_of(const Bits& elements, unsigned bytes) {
    HostArray array{elements.size(), bytes};
    for (std::size_t i = 0; i < elements.size(); ++i) {
        array.set(i, elements[i]);
    }
    return array;
}

Bits elements_of(const HostArray& array) {
    Bits elements(array.size());
    for (std::size_t i = 0; i < elements.size(); ++i) {
        elements[i] = array[i];
    }
    return elements;
}

const Distribution& distribution(std::string_view name) {
    return find_named(distributions, name, "distribution");
}

void set_offsets(Request& request, HostData& input, const Bits& offsets, unsigned bytes) {
    request.segments = {0, offsets.size() - 1, bytes};
    input.offsets = array_of(offsets, bytes);
}

std::string error_from(const std::function<void()>& work, Fault fault) {
    try {
        work();
    } catch (const Failure& error) {
        EXPECT_EQ(error.fault(), fault) << error.what();
        return error.what();
    }
    ADD_FAILURE() << "no error was thrown";
    return {};
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) == std::string::npos) {
        return testing::AssertionFailure() << "\"" << part << "\" is not in \"" << text << "\"";
    }
    return testing::AssertionSuccess();
}

Rig::Rig(const std::function<void(DeviceFacts&)>& shrink, cl::QueueProperties properties)
    : device_{test_device()},
      context_{device_},
      sorter_{cl::CommandQueue{context_, device_, properties}, shrunk_facts(device_, shrink), ""} {
    sorter_.engine().on_fallback = [](const PreparedJob& sort) { ADD_FAILURE() << sort.fallback_reason; };
}

HostData Rig::sort(const Request& request, const Method& method, const HostData& input, std::uint64_t offset) {
    return without_trespass(sort_guarded(sorter_, method, request, input, {offset, info(method.algorithm).on_host}));
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, const HostData& input,
                                    std::uint64_t offset) {
    return judge(request, method, input, sort(request, method, input, offset));
}

testing::AssertionResult Rig::sorts_host(const Request& request, const Method& method, const HostData& input) {
    return judge(request, method, input, without_trespass(sort_guarded(sorter_, method, request, input, {3, true})));
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, std::string_view keys) {
    auto result = sorts(request, method, generate(request, distribution(keys), request.count), request.count % 4);
    return result << " (" << keys << ")";
}

}  // namespace clsort::test
