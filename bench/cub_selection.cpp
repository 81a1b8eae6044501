// CUB's top-k and run lengths. Their results are put in clsort's form off the clock.
#include <algorithm>
#include <utility>

#include "cub_jobs.hpp"
#include "cub_sorts.hpp"
#include "peers.hpp"

namespace clsort {
namespace {

class CubSelectionTrial final : public Trial {
public:
    CubSelectionTrial(const Workload& workload, std::uint32_t job)
        : request_{workload.request}, result_{clone(workload.input)} {
        require(
            request_.job.index() == job && request_.is_plain() && !request_.is_segmented() && !workload.host_to_host,
            "it is timed on its own job, in one range on the device");
        require((request_.type == u32 || request_.type == f32) && !request_.descending && result_.out_keys.size() > 0 &&
                    request_.count < 1U << 31,
                "it is built for ascending u32 and f32 keys, fewer than 2^31");
        void* keys = allocate(result_.keys.bytes());
        cuda_copy(keys, result_.keys.data(), result_.keys.bytes());
        arrays_ = {keys,
                   static_cast<int>(request_.count),
                   allocate(result_.out_keys.bytes()),
                   allocate(result_.values.bytes()),
                   nullptr,
                   0};
        runs_ = allocate(sizeof(int));
        run();
        arrays_.temporary = allocate(arrays_.bytes);
    }

    void restore() override {}

    void run() override {
        if (request_.is<job::Top>()) {
            require(cub_top(arrays_, request_.type == f32, static_cast<int>(result_.out_keys.size())),
                    "it needs CCCL 3.2");
        } else {
            cub_run_lengths(arrays_, runs_);
        }
    }

    HostData take_result() override {
        cuda_copy(result_.out_keys.data(), arrays_.out_keys, result_.out_keys.bytes());
        cuda_copy(result_.values.data(), arrays_.out_values, result_.values.bytes());
        request_.is<job::Top>() ? put_in_order() : add_up_lengths();
        return std::move(result_);
    }

private:
    void* allocate(std::size_t bytes) { return owned_.emplace_back(cuda_allocate(bytes), cuda_free).get(); }

    /// Among the keys that equal the last, CUB may take any.
    void put_in_order() {
        const KeyOrder order = request_.order();
        std::vector<std::pair<std::uint64_t, std::uint64_t>> entries(result_.out_keys.size());
        for (std::uint64_t i = 0; i < entries.size(); ++i) {
            entries[i] = {order.code(result_.out_keys[i]), result_.values[i]};
        }
        std::ranges::sort(entries);
        std::uint64_t next = 0;
        for (std::uint64_t i = 0; i < entries.size(); ++i) {
            const bool last = entries[i].first == entries.back().first;
            while (last && next < request_.count && order.code(result_.keys[next]) != entries[i].first) {
                ++next;
            }
            result_.out_keys.set(i, order.key(entries[i].first));
            result_.values.set(i, last ? next++ : entries[i].second);
        }
    }

    void add_up_lengths() {
        cuda_copy(result_.total.data(), runs_, sizeof(int));
        for (std::uint64_t run = 0, start = 0; run <= result_.out_keys.size(); ++run) {
            const std::uint64_t length = result_.values[run];
            result_.values.set(run, std::exchange(start, start + length));
        }
    }

    Request request_;
    HostData result_;
    CubArrays arrays_{};
    void* runs_ = nullptr;
    std::vector<std::unique_ptr<void, void (*)(void*)>> owned_;
};

}  // namespace

void add_cub_selection(std::vector<Contender>& peers, const std::string& family) {
    for (const auto& [name, payload] : {std::pair{"cub-top", CLSORT_TOP}, {"cub-run-lengths", CLSORT_GROUPS}}) {
        peers.push_back(
            {name,
             [job = payload](const Workload& workload) { return std::make_unique<CubSelectionTrial>(workload, job); },
             family});
    }
}

}  // namespace clsort
