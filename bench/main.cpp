// clsort-peers: `clsort bench`, with other people's sorts on the same keys in the same run.
#include "bench/bench_command.hpp"
#include "devices/measure/copy_trial.hpp"
#include "devices/shared_flags.hpp"
#include "engine/engine.hpp"
#include "peers.hpp"

namespace {

std::vector<clsort::Contender> find_peers(clsort::Engine& engine) {
    std::vector<clsort::Contender> peers;
#ifdef CLSORT_HAS_CUB
    add_cub(peers, engine);
#endif
#ifdef CLSORT_HAS_BOOST
    add_boost_compute(peers, engine);
#endif
    if (engine.facts().kind == clsort::DeviceKind::cpu) {
        add_host_sorts(peers);
        add_host_jobs(peers);
    }
    peers.push_back(copy_contender(engine));
    return peers;
}

}  // namespace

int main(int argc, char** argv) {
    return clsort::run_program("clsort-peers", {clsort::bench_command(find_peers)}, argc, argv,
                               clsort::describe_opencl_failure);
}
