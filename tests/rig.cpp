#include "rig.hpp"

#include <algorithm>
#include <cstdlib>

#include "data/check.hpp"
#include "data/text.hpp"
#include "runtime/devices.hpp"

namespace clsort::test {
namespace {

constexpr std::byte guard{0xA5};
constexpr std::uint64_t guards_after = 300;

cl::Device test_device() {
    const char* type = std::getenv("CLSORT_TEST_DEVICE");  // NOLINT(concurrency-mt-unsafe)
    return select_device(take_inventory(), {std::nullopt, type != nullptr ? type : "all", std::nullopt}).device;
}

DeviceFacts shrunk_facts(const cl::Device& device, const std::function<void(DeviceFacts&)>& shrink) {
    DeviceFacts facts = read_facts(device);
    if (shrink) {
        shrink(facts);
    }
    return facts;
}

DeviceArray upload_guarded(Memory& memory, const HostArray& array, std::uint64_t offset) {
    HostArray whole{offset + array.size() + guards_after, array.element_bytes()};
    std::fill_n(whole.data(), whole.bytes(), guard);
    copy_bytes(whole.data() + offset * array.element_bytes(), array.data(), array.bytes());
    DeviceArray uploaded{memory.allocate(whole.bytes()), offset};
    memory.upload({whole.span()}, uploaded.buffer);
    return uploaded;
}

void download_guarded(Memory& memory, const DeviceArray& from, HostArray& array) {
    HostArray whole{from.offset + array.size() + guards_after, array.element_bytes()};
    memory.download(from.buffer, whole.span());
    std::byte* begin = whole.data() + from.offset * array.element_bytes();
    const auto intact = [](std::byte each) { return each == guard; };
    EXPECT_TRUE(std::all_of(whole.data(), begin, intact)) << "a write before the range";
    EXPECT_TRUE(std::all_of(begin + array.bytes(), whole.data() + whole.bytes(), intact)) << "a write after the range";
    copy_bytes(array.data(), begin, array.bytes());
}

testing::AssertionResult judge(const Request& request, const Method& method, const HostData& input,
                               const HostData& result) {
    if (const auto fault = Checker{request, input}.find_fault(result)) {
        return testing::AssertionFailure() << fmt::format(
                   "{} [{}] on {} {} keys, {}, {}-byte values, {} segments, top {}: {}", info(method.algorithm).name,
                   method.tuning, request.count, request.type.name, request.descending ? "descending" : "ascending",
                   request.value_bytes, request.segment_count(), request.top, *fault);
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
    } catch (const Error& error) {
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
      sorter_{cl::CommandQueue{context_, device_, properties}, shrunk_facts(device_, shrink), ""} {}

HostData Rig::sort(const Request& request, const Method& method, const HostData& input, std::uint64_t offset) {
    HostData result = input.clone();
    if (info(method.algorithm).on_host) {
        sort_without_device(method.algorithm, request, result.keys);
        return result;
    }
    engine().prepare(request, method);
    DeviceData data;
    const auto upload = [&](const Use& use, const HostArray& from, DeviceArray& to) {
        if (use.size > 0) {
            to = upload_guarded(engine().memory(), from, offset);
            offset += 2;
        }
    };
    for_operands(upload, request.uses(), input, data);
    call_enqueue(sorter_, method, request, data);
    const auto download = [&](const DeviceArray& from, HostArray& to) {
        if (from.buffer() != nullptr) {
            download_guarded(engine().memory(), from, to);
        }
    };
    for_operands(download, data, result);
    return result;
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, const HostData& input,
                                    std::uint64_t offset) {
    return judge(request, method, input, sort(request, method, input, offset));
}

testing::AssertionResult Rig::sorts_host(const Request& request, const Method& method, const HostData& input) {
    HostData result = input.clone();
    call_sort_host(sorter_, method, request, result.pointers());
    return judge(request, method, input, result);
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, std::string_view keys) {
    auto result = sorts(request, method, generate(request, distribution(keys), request.count), request.count % 4);
    return result << " (" << keys << ")";
}

}  // namespace clsort::test
