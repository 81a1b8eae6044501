// Each refusal names its cause, and leaves the data as it was.
#include <future>
#include <span>

#include "fixture.hpp"

namespace library_test {
namespace {

using clsort::View;
using Ints = std::vector<int>;

class Errors : public Library {
protected:
    void TearDown() override {
        EXPECT_EQ(download<int>(buffer_), given_);
        EXPECT_EQ(host_, given_);
    }

    testing::AssertionResult enqueue_is_refused(const clsort::Job& job, clsort_status status, const std::string& words,
                                                const clsort::Options& options = {}) {
        return refused([&] { sorter_.enqueue(job, options); }, status, words);
    }

    const Ints given_ = random_keys<int>(4000000);
    Ints host_ = given_;
    cl::Buffer buffer_ = upload(given_);
    clsort::Sorter sorter_{queue_};
};

TEST_F(Errors, ARangePastTheEnd) {
    EXPECT_TRUE(enqueue_is_refused(View<int>{buffer_, 4000000, 1}, CLSORT_OUT_OF_RANGE,
                                   "4000000 keys from offset 1 pass the end of their buffer, which holds 4000000"));
    EXPECT_TRUE(enqueue_is_refused(View<int>{buffer_, 2, ~0ULL}, CLSORT_OUT_OF_RANGE, "pass the end"));
    EXPECT_TRUE(enqueue_is_refused(clsort::pairs(View<int>{buffer_, 9}, View<double>{buffer_, 9, 1999995}),
                                   CLSORT_OUT_OF_RANGE, "9 values"));
    EXPECT_TRUE(enqueue_is_refused(View<int>{buffer_, 9}, CLSORT_OUT_OF_RANGE, "2 offsets",
                                   {.offsets = View<int>{buffer_, 2, 3999999}}));
}

TEST_F(Errors, OverlappingArrays) {
    for (const std::size_t count : {100U, 2000000U}) {
        const auto job = clsort::pairs(View<int>{buffer_, count}, View<int>{buffer_, count, count - 1});
        EXPECT_TRUE(enqueue_is_refused(job, CLSORT_OVERLAP, "the keys and the values overlap"));
        const std::span all{host_};
        EXPECT_TRUE(refused([&] { sorter_.sort(clsort::indices(all.subspan(count - 1, count), all.first(count))); },
                            CLSORT_OVERLAP, "the keys and the indices overlap"));
    }
    EXPECT_TRUE(enqueue_is_refused(View<int>{buffer_, 9}, CLSORT_OVERLAP, "the keys and the offsets",
                                   {.offsets = View<int>{buffer_, 2, 8}}));
    EXPECT_TRUE(
        enqueue_is_refused(clsort::top(View<int>{buffer_, 9}, View<int>{buffer_, 2}), CLSORT_OVERLAP, "top keys"));
}

TEST_F(Errors, OverlapThroughASubBufferOrHostMemory) {
    const cl_buffer_region region{4096, 4096};
    const cl::Buffer part = buffer_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    EXPECT_TRUE(enqueue_is_refused(clsort::pairs(View<int>{buffer_, 100, 1000}, View<int>{part, 100}), CLSORT_OVERLAP,
                                   "overlap"));
    const cl::Buffer one{context_, CL_MEM_USE_HOST_PTR, region.size, host_.data()};
    const cl::Buffer other{context_, CL_MEM_USE_HOST_PTR, region.size, &host_[64]};
    EXPECT_TRUE(
        enqueue_is_refused(clsort::pairs(View<int>{one, 100}, View<int>{other, 100}), CLSORT_OVERLAP, "overlap"));
}

TEST_F(Errors, AnotherContext) {
    const cl::Context other{device_};
    const cl::Buffer foreign{other, CL_MEM_READ_WRITE, 400};
    EXPECT_TRUE(enqueue_is_refused(clsort::pairs(View<int>{buffer_, 100}, View<int>{foreign, 100}),
                                   CLSORT_WRONG_CONTEXT, "the buffer of the values is from another context"));
    cl::UserEvent event{other};
    EXPECT_TRUE(refused([&] { sorter_.enqueue(View<int>{buffer_, 100}, {}, event); }, CLSORT_WRONG_CONTEXT, "event 0"));
    event.setStatus(CL_COMPLETE);
}

TEST_F(Errors, BuffersThatKernelsMayNotUse) {
    EXPECT_TRUE(enqueue_is_refused(View<int>{upload(Ints(9), CL_MEM_READ_ONLY), 9}, CLSORT_BAD_ARGUMENT, "read-only"));
    EXPECT_TRUE(
        enqueue_is_refused(View<int>{upload(Ints(9), CL_MEM_WRITE_ONLY), 9}, CLSORT_BAD_ARGUMENT, "write-only"));
    const cl::Buffer keys = upload(Ints{2, 1}, CL_MEM_READ_ONLY);
    const cl::Buffer order = upload(Ints(2));
    sorter_.enqueue(clsort::indices(View<const int>{keys, 2}, View<int>{order, 2}));
    EXPECT_EQ(download<int>(order), (Ints{1, 0}));
}

TEST_F(Errors, BadOffsets) {
    const auto with = [&](const Ints& offsets, const std::string& words) {
        return refused([&] { sorter_.sort(host_, {.offsets = offsets}); }, CLSORT_BAD_OFFSETS, words);
    };
    EXPECT_TRUE(with({0, 9, 5, 4000000}, "fall at index 2, from 9 to 5"));
    EXPECT_TRUE(with({0, -1, 4000000}, "at index 1 is -1"));

    EXPECT_TRUE(with({0, 4000001}, "is 4000001, which is not from 0 to the count, 4000000"));
    EXPECT_TRUE(with({0}, "no segment"));
    EXPECT_TRUE(with({}, "no offsets"));
    EXPECT_TRUE(enqueue_is_refused(View<int>{buffer_, 10}, CLSORT_BAD_OFFSETS, "rows of 3", {.row_length = 3}));

    const cl::Buffer offsets = upload(Ints{0, 5000000, 4000000});
    sorter_.enqueue(View<int>{buffer_, 4000000}, {.offsets = View<int>{offsets, 3}});
    EXPECT_TRUE(refused([&] { sorter_.finish(); }, CLSORT_BAD_OFFSETS, "was skipped"));
    EXPECT_NO_THROW(sorter_.finish());
}

TEST_F(Errors, TooLittleMemory) {
    sorter_.limit_device_memory(4096);
    EXPECT_TRUE(
        enqueue_is_refused(View<int>{buffer_, 4000000}, CLSORT_OUT_OF_MEMORY, "the cap on device memory is 4 KiB"));
    EXPECT_TRUE(refused([&] { sorter_.sort(host_); }, CLSORT_OUT_OF_MEMORY, "too little device memory"));
    sorter_.limit_device_memory(0);
    EXPECT_TRUE(refused([&] { sorter_.reserve(View<int>{nullptr, 1ULL << 44}); }, CLSORT_OUT_OF_MEMORY, "64 TiB"));
}

TEST_F(Errors, MismatchedArguments) {
    EXPECT_TRUE(enqueue_is_refused(host_, CLSORT_BAD_ARGUMENT, "the keys have no buffer"));
    EXPECT_TRUE(refused([&] { sorter_.sort(View<int>{buffer_, 9}); }, CLSORT_BAD_ARGUMENT, "no host pointer"));
    EXPECT_TRUE(
        refused([&] { clsort::pairs(host_, Ints(5)); }, CLSORT_BAD_ARGUMENT, "5 values or indices for 4000000"));
    EXPECT_TRUE(refused([&] { sorter_.sort(clsort::top(host_, Ints(5)), {.row_length = 10}); }, CLSORT_BAD_ARGUMENT,
                        "400000 segments must share equally"));
    EXPECT_TRUE(refused([] { const clsort::Sorter sorter{cl::CommandQueue{}}; }, CLSORT_BAD_ARGUMENT, "queue is null"));
}

TEST_F(Errors, TheCInterfaceChecksEachField) {
    const clsort_request good = clsort::Job{host_}.request();
    const auto cause = [&](const std::function<void(clsort_request&)>& spoil) {
        clsort_request request = good;
        spoil(request);
        EXPECT_EQ(clsort_sort_host(sorter_.get(), &request), CLSORT_BAD_ARGUMENT);
        const std::string text = clsort_last_error();
        return text.substr(0, text.find_first_of(",;"));
    };
    EXPECT_EQ(cause([](auto& request) { request.size = 0; }), "the request's size is 0");
    EXPECT_EQ(cause([](auto& request) { request.key_type = 0; }),
              "the key_type 0 is none of CLSORT_I32 to CLSORT_BF16");
    EXPECT_EQ(cause([](auto& request) { request.operation = 99; }), "the operation 99 is none that clsort.h names");
    EXPECT_EQ(cause([](auto& request) { request.operation = CLSORT_ARGSORT; }), "the value_size is 0");
    EXPECT_EQ(cause([](auto& request) { request.values = request.keys; }), "the value_size is 0");
    EXPECT_EQ(cause([](auto& request) { request.segment_count = 2; }), "the offset_size is 0");
    EXPECT_EQ(cause([](auto& request) { request.descending = 2; }), "descending is 2");
    EXPECT_EQ(cause([](auto& request) { request.top = 2; }), "top and top_keys are for the operation CLSORT_TOP");
    EXPECT_EQ(cause([](auto& request) { request.count = ~0ULL; }).substr(21), "keys are too many: the limit is 2^48");
    EXPECT_EQ(clsort_enqueue(nullptr, &good, 0, nullptr, nullptr), CLSORT_BAD_ARGUMENT);
    EXPECT_EQ(clsort_reserve(sorter_.get(), nullptr), CLSORT_BAD_ARGUMENT);
    EXPECT_EQ(clsort_set_option(sorter_.get(), 99, 0), CLSORT_BAD_ARGUMENT);
    EXPECT_STREQ(clsort_last_error(), "there is no option 99 that takes a number");
    EXPECT_EQ(std::async(std::launch::async, [] { return std::string{clsort_last_error()}; }).get(), "");
}

TEST_F(Errors, ARequestFromOtherHeadersIsRefused) {
    Ints keys{2, 1};
    for (const std::size_t size : {sizeof(clsort_request) - 8, sizeof(clsort_request) + 8}) {
        clsort_request request = clsort::Job{keys}.request();
        request.size = static_cast<std::uint32_t>(size);
        EXPECT_EQ(clsort_sort_host(sorter_.get(), &request), CLSORT_BAD_ARGUMENT);
        EXPECT_EQ(keys, (Ints{2, 1}));
    }
}

}  // namespace
}  // namespace library_test
