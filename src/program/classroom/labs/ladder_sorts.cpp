#include "classroom/labs/ladder_sorts.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <random>

#include "devices/workbench.hpp"

namespace clsort {
namespace {

/// Keys on the device, padded to `length` with the greatest int.
class LessonTrial : public Trial {
public:
    LessonTrial(Engine& engine, const Workload& workload, std::uint64_t length)
        : bench_{engine},
          request_{workload.request},
          keys_(length, std::numeric_limits<std::int32_t>::max()),
          buffer_{bench_.allocate(length * sizeof(std::int32_t), "the keys")},
          result_{buffer_} {
        std::memcpy(keys_.data(), workload.input.keys.data(), request_.count * sizeof(std::int32_t));
    }

    void restore() override { bench_.upload(keys_, buffer_); }

    HostData take_result() override {
        bench_.download(result_, keys_);
        HostData result = allocate_operands(request_);
        std::copy_n(keys_.begin(), request_.count, result.keys.as<std::int32_t>());
        return result;
    }

protected:
    Workbench bench_;
    Request request_;
    std::vector<std::int32_t> keys_;
    cl::Buffer buffer_, result_;
};

class VectorsTrial final : public LessonTrial {
public:
    VectorsTrial(Engine& engine, const Workload& workload)
        : LessonTrial{engine, workload, std::bit_ceil(workload.request.count)} {}

    void run() override {
        notes.launches = 0;
        for (cl_uint stage = 0; (2ULL << stage) <= keys_.size(); ++stage) {
            for (cl_uint pass = 0; pass <= stage; ++pass, ++notes.launches) {
                const bool wide = stage - pass >= 2;
                const auto items = static_cast<cl_uint>(keys_.size() / (wide ? 8 : 2));
                bench_.launch(wide ? vectors_ : scalar_, covering(items, group_), buffer_, items, stage, pass,
                              cl_uint{0});
            }
        }
        bench_.wait();
    }

private:
    cl::Kernel scalar_ = bench_.kernel("BitonicVectors.cl", "", "bitonic_scalar");
    cl::Kernel vectors_ = bench_.kernel("BitonicVectors.cl", "", "bitonic_vectors");
    unsigned group_ = bench_.group_for({scalar_, vectors_}, {}, 256);
};

/// Buckets are planned at a fifth of a tile. With 32 samples each, one of distinct keys overflows with a chance below
/// 10^-30.
class SampleTrial final : public LessonTrial {
public:
    SampleTrial(Engine& engine, const Workload& workload) : LessonTrial{engine, workload, workload.request.count} {
        result_ = bench_.allocate(keys_.size() * sizeof(std::int32_t), "the sorted keys");
        notes.launches = 4;
    }

    void run() override {
        const auto count = static_cast<cl_uint>(keys_.size());
        bench_.upload(choose_splitters(), splitters_);
        bench_.upload(std::vector<cl_uint>(buckets_), counts_);
        bench_.launch(count_, covering(count, group_), buffer_, count, splitters_, buckets_, counts_);
        bench_.launch(scan_, covering(1, group_), counts_, buckets_);
        bench_.launch(split_, covering(count, group_), buffer_, count, splitters_, buckets_, counts_, result_);
        bench_.launch(finish_, covering(std::uint64_t{buckets_} * group_, group_), result_, counts_);
        bench_.wait();
    }

private:
    static constexpr unsigned tile = 2048;
    static constexpr std::size_t samples_each = 32;

    /// The last is not used.
    std::vector<std::int32_t> choose_splitters() {
        std::vector<std::int32_t> sample(buckets_ * samples_each);
        std::ranges::generate(sample, [&] { return keys_[random_() % keys_.size()]; });
        std::ranges::sort(sample);
        std::vector<std::int32_t> splitters(buckets_);
        for (std::size_t i = 0; i < splitters.size(); ++i) {
            splitters[i] = sample[(i + 1) * samples_each - 1];
        }
        return splitters;
    }

    cl::Kernel kernel(const char* name) { return bench_.kernel("SampleSort.cl", fmt::format("-DTILE={}", tile), name); }

    cl_uint buckets_ = static_cast<cl_uint>(ceil_div(keys_.size(), tile / 5));
    cl::Buffer splitters_ = bench_.allocate(buckets_ * sizeof(cl_int), "the splitters");
    cl::Buffer counts_ = bench_.allocate(buckets_ * sizeof(cl_uint), "the counts");
    cl::Kernel count_ = kernel("count_buckets");
    cl::Kernel scan_ = kernel("scan_counts");
    cl::Kernel split_ = kernel("split_keys");
    cl::Kernel finish_ = kernel("finish_buckets");
    unsigned group_ = bench_.group_for({count_, scan_, split_, finish_}, {}, 64);
    std::mt19937_64 random_{1};
};

}  // namespace

Contender bitonic_vectors_contender(Engine& engine) {
    return {"bitonic-vectors",
            [&engine](const Workload& workload) { return std::make_unique<VectorsTrial>(engine, workload); }};
}

Contender sample_sort_contender(Engine& engine) {
    return {"sample-plain",
            [&engine](const Workload& workload) { return std::make_unique<SampleTrial>(engine, workload); }};
}

}  // namespace clsort
