// Boost.Compute, on the same queue as clsort. It allocates its scratch inside each call.
#include "devices/measure/device_trial.hpp"
#include "peers.hpp"

// After our own headers, which choose the OpenCL version.
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

namespace clsort {
namespace {

namespace compute = boost::compute;

template <class Key>
class BoostTrial final : public DeviceTrial {
public:
    using DeviceTrial::DeviceTrial;

    void run() override {
        compute::command_queue queue{engine_.queue()()};
        const compute::buffer keys{data_.keys.buffer()};
        const auto first = compute::make_buffer_iterator<Key>(keys, 0);
        const auto last = compute::make_buffer_iterator<Key>(keys, workload_.request.count);
        if (workload_.request.is_keys_alone()) {
            compute::sort(first, last, queue);
        } else {
            const compute::buffer values{data_.values.buffer()};
            compute::stable_sort_by_key(first, last, compute::make_buffer_iterator<cl_uint>(values, 0), queue);
        }
        queue.finish();
    }
};

}  // namespace

void add_boost_compute(std::vector<Contender>& peers, Engine& engine) {
    const auto start = [&engine](const Workload& workload) {
        const Request& request = workload.request;
        require_whole_sort(request);
        require(!workload.host_to_host && !request.is_argsort() && request.value_bytes < 8 && request.count > 0 &&
                    request.count < 1U << 31,
                "it is built for keys and 4-byte values on the device, fewer than 2^31");
        return with_peer_type(request, [&](auto key) -> std::unique_ptr<Trial> {
            return std::make_unique<BoostTrial<decltype(key)>>(engine, workload);
        });
    };
    peers.push_back({"boost-compute", start, "Boost.Compute"});
}

}  // namespace clsort
