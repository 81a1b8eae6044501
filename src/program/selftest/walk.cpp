#include "selftest/walk.hpp"

namespace clsort {
namespace {

std::unique_ptr<clsort_sorter> out_of_order_twin(Engine& engine) {
    const cl::Device device = engine.queue().getInfo<CL_QUEUE_DEVICE>();
    if ((device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
        return nullptr;
    }
    return std::make_unique<clsort_sorter>(
        cl::CommandQueue{engine.queue().getInfo<CL_QUEUE_CONTEXT>(), device, cl::QueueProperties::OutOfOrder},
        engine.facts(), engine.programs().kernel_dir());
}

/// A job that cannot go in pieces, and passes the cap on memory, is the host's by design.
bool is_left_to_host(const Probe& probe) {
    return probe.method.memory_limit != uncapped && !gives_sorted_order(probe.request) &&
           std::string_view{clsort_last_path()} == "host";
}

bool adds_doubles(const Request& request) {
    const auto* const reduce = std::get_if<job::Reduce>(&request.job);
    return reduce != nullptr ? reduce->value_type == CLSORT_F64 && reduce->reduction == CLSORT_SUM
                             : request.is<job::Scan>() && request.type == f64;
}

}  // namespace

Verdict walk(const Section& path, clsort_sorter& sorter, const std::function<void(const Probe&)>& announce) {
    const auto twin = path.out_of_order ? out_of_order_twin(sorter.engine()) : nullptr;
    if (path.out_of_order && !twin) {
        return {0, path.probes.size()};
    }
    Verdict verdict;
    for (const Probe& probe : path.probes) {
        if (adds_doubles(probe.request) && !sorter.engine().facts().has_double) {
            ++verdict.skipped;
            continue;
        }
        if (announce) {
            announce(probe);
        }
        std::optional<std::string> fault;
        bool broken = true;
        try {
            fault = probe.find_fault(twin ? *twin : sorter);
            broken = false;
            // Users would get a right result by a slower path, but the driver is at fault all the same.
            if (const std::string_view fallback_reason = clsort_last_path_reason();
                !fault && !fallback_reason.empty() && !is_left_to_host(probe)) {
                fault =
                    fmt::format("it was right only by the path {}, because {}", clsort_last_path(), fallback_reason);
            }
        } catch (const TooLittleMemory&) {
            ++verdict.skipped;
            continue;
        } catch (const Failure& error) {
            fault = error.what();
        } catch (const cl::Error& error) {
            fault = describe(error);
        }
        ++verdict.sorts;
        if (fault && verdict.failures++ == 0) {
            verdict.first_failure = fmt::format("{}: {}", probe.describe(), *fault);
            verdict.first_failure_seed = probe.seed;
        }
        if (broken) {
            break;
        }
    }
    return verdict;
}

}  // namespace clsort
