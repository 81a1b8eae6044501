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
    memory.upload(whole, uploaded.buffer);
    return uploaded;
}

void download_guarded(Memory& memory, const DeviceArray& from, HostArray& array) {
    HostArray whole{from.offset + array.size() + guards_after, array.element_bytes()};
    memory.download(from.buffer, whole);
    std::byte* begin = whole.data() + from.offset * array.element_bytes();
    const auto intact = [](std::byte each) { return each == guard; };
    EXPECT_TRUE(std::all_of(whole.data(), begin, intact)) << "a write before the range";
    EXPECT_TRUE(std::all_of(begin + array.bytes(), whole.data() + whole.bytes(), intact)) << "a write after the range";
    copy_bytes(array.data(), begin, array.bytes());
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
      engine_{cl::CommandQueue{context_, device_, properties}, shrunk_facts(device_, shrink), {}} {}

HostData Rig::sort(const Request& request, const Method& method, const HostData& input, std::uint64_t offset) {
    HostData result = input.clone();
    if (info(method.algorithm).on_host) {
        sort_without_device(method.algorithm, request, result.keys);
        return result;
    }
    const PreparedSort prepared = engine_.prepare(request, method);
    DeviceData data{upload_guarded(engine_.memory(), input.keys, offset), {}};
    if (request.payload != Payload::none) {
        data.values = upload_guarded(engine_.memory(), input.values, offset + 2);
    }
    Chain chain{engine_.queue()};
    prepared.driver->enqueue(chain, data);
    chain.completion().wait();
    download_guarded(engine_.memory(), data.keys, result.keys);
    if (request.payload != Payload::none) {
        download_guarded(engine_.memory(), data.values, result.values);
    }
    return result;
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, const HostData& input,
                                    std::uint64_t offset) {
    if (const auto fault = Checker{request, input}.find_fault(sort(request, method, input, offset))) {
        return testing::AssertionFailure()
               << fmt::format("{} [{}] on {} {} keys, {}, {}-byte values: {}", info(method.algorithm).name,
                              method.tuning, request.count, request.type.name,
                              request.descending ? "descending" : "ascending", request.value_bytes, *fault);
    }
    return testing::AssertionSuccess();
}

testing::AssertionResult Rig::sorts(const Request& request, const Method& method, std::string_view keys) {
    auto result = sorts(request, method, generate(request, distribution(keys), request.count), request.count % 4);
    return result << " (" << keys << ")";
}

}  // namespace clsort::test
