#include "classroom/labs/ladder_sorts.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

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

/// Buckets are planned at a fifth of a tile. With 16 samples each, one of random keys overflows with a chance below
/// 10^-17.
class SampleTrial final : public LessonTrial {
public:
    SampleTrial(Engine& engine, const Workload& workload) : LessonTrial{engine, workload, workload.request.count} {
        result_ = bench_.allocate(keys_.size() * sizeof(std::int32_t), "the sorted keys");
    }

    void run() override {
        const auto count = static_cast<cl_uint>(keys_.size());
        const cl_uint samples = buckets_ * spacing;
        notes.launches = 0;
        bench_.upload(std::vector<cl_uint>(buckets_), counts_);
        launch(draw_, samples, buffer_, count, sample_, samples);
        for (cl_uint stage = 0; (2U << stage) <= samples; ++stage) {
            for (cl_uint pass = 0; pass <= stage; ++pass) {
                launch(pass_, samples / 2, sample_, samples / 2, stage, pass, cl_uint{0});
            }
        }
        launch(count_, count, buffer_, count, sample_, buckets_, counts_);
        launch(scan_, group_, counts_, buckets_);
        launch(split_, count, buffer_, count, sample_, buckets_, counts_, result_);
        launch(finish_, std::uint64_t{buckets_} * group_, result_, counts_);
        bench_.wait();
    }

private:
    static constexpr unsigned tile = 2048;
    static constexpr unsigned spacing = 16;

    template <class... Args>
    void launch(const cl::Kernel& step, std::uint64_t items, const Args&... args) {
        bench_.launch(step, covering(items, group_), args...);
        ++notes.launches;
    }

    cl::Kernel kernel(const char* name) {
        return bench_.kernel("SampleSort.cl", fmt::format("-DTILE={} -DSPACING={}", tile, spacing), name);
    }

    cl_uint buckets_ = std::bit_ceil(static_cast<cl_uint>(ceil_div(keys_.size(), tile / 5)));
    cl::Buffer sample_ = bench_.allocate(sizeof(cl_int) * buckets_ * spacing, "the sample");
    cl::Buffer counts_ = bench_.allocate(buckets_ * sizeof(cl_uint), "the counts");
    cl::Kernel draw_ = kernel("draw_sample");
    cl::Kernel pass_ = kernel("bitonic_scalar");
    cl::Kernel count_ = kernel("count_buckets");
    cl::Kernel scan_ = kernel("scan_counts");
    cl::Kernel split_ = kernel("split_keys");
    cl::Kernel finish_ = kernel("finish_buckets");
    unsigned group_ = bench_.group_for({draw_, pass_, count_, scan_, split_, finish_}, {}, 64);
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
