// CUB's device sorts, timed as clsort is: scratch reserved, input restored on the device.
#include <algorithm>
#include <bit>

#include "cub_sorts.hpp"
#include "engine/engine.hpp"
#include "peers.hpp"

namespace clsort {
namespace {

/// What a caller of CUB knows of whole numbers, and tells it. Finding this out is not timed.
int bits_in_use(const Request& request, const HostData& input) {
    const KeyType type = request.type;
    std::uint64_t any = type.is_float() ? type.mask() : 1;
    for (std::uint64_t i = 0; i < request.count && any < type.sign(); ++i) {
        any |= plain_key(request, input, i);
    }
    return static_cast<int>(std::bit_width(any));
}

class CubTrial final : public Trial {
public:
    CubTrial(const Workload& workload, CubSort sort) : workload_{workload} {
        const Request& request = workload.request;
        require(request.count > 0 && request.count < 1U << 31, "it is built for 1 to 2^31 - 1 keys");
        require(!request.descending, "it is built for ascending sorts");
        job_.key = static_cast<CubKey>(std::ranges::find(key_types, request.type) - key_types.begin());
        job_.key_bits = bits_in_use(request, workload.input);
        job_.sort = sort;
        job_.argsort = request.is_argsort();
        job_.value_bytes = request.value_bytes;
        job_.record_bytes = request.records.bytes;
        job_.count = static_cast<int>(request.count);
        if (sort == CubSort::radix || sort == CubSort::merge) {
            Request in_place = request.without_records();
            in_place.apart = request.apart && request.is_argsort();
            require_whole_sort(in_place);
            require(cub_sort(job_), "it is not built for these keys and values");
        } else {
            require(request.is_segmented() && request.is_sort() && request.is_plain(),
                    "it is timed on rows and segments");
            upload_offsets();
            require(cub_sort(job_), "it is built for u32 keys, alone or with 4-byte values");
        }
        host_ = clone(workload.input);
        job_.temporary = allocate(job_.temporary_bytes);
        for (const int side : {0, 1}) {
            job_.keys[side] = allocate(host_.keys.bytes());
            job_.values[side] = allocate(host_.values.bytes());
        }
        pristine_keys_ = allocate(host_.keys.bytes());
        pristine_values_ = allocate(host_.values.bytes());
        copy_entries(pristine_keys_, pristine_values_, workload.input.keys.data(), workload.input.values.data());
    }

    void restore() override {
        if (workload_.host_to_host) {
            copy_bytes(host_.keys.data(), workload_.input.keys.data(), host_.keys.bytes());
            copy_bytes(host_.values.data(), workload_.input.values.data(), host_.values.bytes());
        } else {
            copy_entries(job_.keys[0], job_.values[0], pristine_keys_, pristine_values_);
        }
    }

    void run() override {
        if (workload_.host_to_host) {
            cuda_copy(job_.keys[0], host_.keys.data(), host_.keys.bytes());
            cuda_copy(job_.values[0], host_.values.data(), job_.argsort ? 0 : host_.values.bytes());
        }
        cub_sort(job_);
        if (workload_.host_to_host) {
            cuda_copy(host_.keys.data(), job_.keys[job_.keys_side], job_.argsort ? 0 : host_.keys.bytes());
            cuda_copy(host_.values.data(), job_.values[job_.values_side], host_.values.bytes());
        }
    }

    HostData take_result() override {
        if (!workload_.host_to_host) {
            copy_entries(host_.keys.data(), host_.values.data(), job_.keys[job_.keys_side],
                         job_.values[job_.values_side]);
        }
        if (workload_.request.apart) {
            host_.out_keys = std::exchange(host_.keys, workload_.input.keys.clone());
            host_.out_values = std::exchange(host_.values, workload_.input.values.clone());
        }
        return std::move(host_);
    }

private:
    void upload_offsets() {
        const Request& request = workload_.request;
        std::vector<int> offsets(request.segment_count() + 1);
        for (std::size_t i = 0; i < offsets.size(); ++i) {
            offsets[i] = static_cast<int>(segment_begin(request, workload_.input.offsets.data(), i));
        }
        void* on_device = allocate(offsets.size() * sizeof(int));
        cuda_copy(on_device, offsets.data(), offsets.size() * sizeof(int));
        job_.offsets = static_cast<const int*>(on_device);
        job_.segments = static_cast<int>(request.segment_count());
    }

    void* allocate(std::size_t bytes) { return owned_.emplace_back(cuda_allocate(bytes), cuda_free).get(); }

    void copy_entries(void* keys, void* values, const void* from_keys, const void* from_values) const {
        cuda_copy(keys, from_keys, host_.keys.bytes());
        cuda_copy(values, from_values, host_.values.bytes());
    }

    Workload workload_;
    HostData host_;
    CubJob job_{};
    void* pristine_keys_ = nullptr;
    void* pristine_values_ = nullptr;
    std::vector<std::unique_ptr<void, void (*)(void*)>> owned_;
};

}  // namespace

void add_cub(std::vector<Contender>& peers, Engine& engine) {
    if (engine.facts().nvidia_major == 0 || cuda_device_name() != engine.facts().name) {
        return;
    }
    for (const auto& [name, sort] : {std::pair{"cub-radix", CubSort::radix},
                                     {"cub-merge", CubSort::merge},
                                     {"cub-segmented", CubSort::segmented},
                                     {"cub-segmented-radix", CubSort::segmented_radix}}) {
        const auto start = [which = sort](const Workload& workload) {
            return std::make_unique<CubTrial>(workload, which);
        };
        peers.push_back({name, start, "CUB " + cub_version()});
    }
    add_cub_selection(peers, "CUB " + cub_version());
}

}  // namespace clsort
