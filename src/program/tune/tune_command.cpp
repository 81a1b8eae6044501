// clsort tune
#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "devices/measure/device_trial.hpp"
#include "devices/shared_flags.hpp"
#include "terminal/terminal.hpp"
#include "tune/search.hpp"

namespace clsort {
namespace {

/// One row of a device's shapes, and the keys that it is timed on.
struct TunedRow {
    std::string_view name;
    KeyType type;
    unsigned value_bytes;
    std::array<std::string_view, 2> keys;
};

constexpr std::array<TunedRow, 4> rows_to_tune{{
    {"keys32", u32, 0, {"uniform", "morton30"}},
    {"keys64", u64, 0, {"uniform", "morton63"}},
    {"pairs32", u32, 4, {"uniform", "morton30"}},
    {"pairs64", u64, 4, {"splats", "morton63"}},
}};

/// Times one row's sort in any shapes, and checks each result.
class RowTimer {
public:
    RowTimer(clsort_sorter& sorter, const TunedRow& row, std::string start)
        : sorter_{sorter}, row_{row}, start_{std::move(start)} {
        // Enough keys to fill the device, and few enough that a slow one sorts them in a moment.
        draw(1 << 18);
        const double ms = time("").value_or(1e3);
        const std::uint64_t room = sorter.engine().facts().max_buffer_bytes / 64;
        draw(std::clamp<std::uint64_t>(std::min(static_cast<std::uint64_t>((1 << 18) * 50 / ms), room), 1 << 18,
                                       1 << 24));
    }

    [[nodiscard]] Tryer tryer() {
        return {[this](const std::string& settings) { return plan_of(settings); },
                [this](const std::vector<std::string>& batch) { prepare(batch); },
                [this](const std::string& settings) { return time(settings); }, cores_for(3, 1)};
    }

    [[nodiscard]] std::uint64_t count() const { return request_.count; }

    bool all_right = true;

private:
    void draw(std::uint64_t count) {
        request_ = {row_.type, count, false, job::Sort{}, row_.value_bytes};
        checkers_.clear();
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            inputs_[i] = generate(request_, find_named(distributions, row_.keys[i], "distribution"), 1);
            checkers_.emplace_back(request_, inputs_[i], 0);
        }
    }

    [[nodiscard]] Method method(const std::string& settings) const {
        return {Algorithm::radix, {}, start_ + "," + settings};
    }

    [[nodiscard]] std::string plan_of(const std::string& settings) const {
        const SamplePlan plan =
            plan_sample(pose_problem(sorter_.engine().facts(), request_, {}, method(settings).tuning));
        return fmt::format("{} {} {}", plan.carve_options.text(), plan.finish_options.text(), plan.tuning.line_fill);
    }

    void prepare(const std::vector<std::string>& batch) {
        show_status(fmt::format("{}: compiling {} shapes", row_.name, batch.size()));
        // Drivers that emulate a GPU compile one program at a time.
        const DeviceFacts& facts = sorter_.engine().facts();
        parallel_tasks(
            facts.is_gpu() && !facts.emulated ? static_cast<unsigned>(batch.size()) : 0, [&](unsigned index) {
                try {
                    sorter_.engine().prepare(request_, method(batch[index]));
                } catch (
                    const Failure&) {  // NOLINT(bugprone-empty-catch): time() meets the same failure, and tells of it.
                }
            });
    }

    /// The geometric mean over the inputs.
    std::optional<double> time(const std::string& settings) {
        const std::string name = fmt::format("{} with {}", row_.name, settings.empty() ? "the usual shapes" : settings);
        show_status(name);
        double product = 1;
        try {
            for (std::size_t i = 0; i < inputs_.size(); ++i) {
                const Measurement result =
                    measure(own_contender(&sorter_, method(settings)), {request_, inputs_[i]}, checkers_[i], 7);
                if (result.fault) {
                    all_right = false;
                    throw Failure{Fault::failure, "the result was wrong: {}", *result.fault};
                }
                product *= result.ms;
            }
        } catch (const Failure& failure) {
            show_status("");
            tell(fmt::format("{} failed: {}", name, split(failure.what(), "\n").front()));
            return std::nullopt;
        }
        return std::sqrt(product);
    }

    clsort_sorter& sorter_;
    TunedRow row_;
    std::string start_;
    Request request_;
    std::array<HostData, 2> inputs_;
    std::vector<Checker> checkers_;
};

void keep_rows(const DeviceFacts& facts) {
    if (!keep_tuned_rows(facts)) {
        throw Failure{
            Fault::failure,
            "the shapes could not be kept: the cache folder is not writable and private, or CLSORT_NO_CACHE is set"};
    }
}

int run_tune_command(const Arguments& arguments) {
    const std::string start = arguments.get("from").value_or("untuned");
    check_settings(start);
    const auto rows = read_named(arguments, "only", rows_to_tune, "all", rows_to_tune.size());
    const auto deadline = std::chrono::steady_clock::now() +
                          std::chrono::seconds{read_count(arguments, "seconds", 1, 86400).value_or(60)};
    const OwnedSorter sorter = open_sorter(arguments);
    DeviceFacts facts = sorter->engine().facts();
    if (arguments.has("forget")) {
        facts.tuned_rows = {};
        keep_rows(facts);
        fmt::print("{} has the usual shapes again.\n", facts.name);
        return 0;
    }
    const bool keeps = !arguments.has("from");
    if (keeps && !facts.is_gpu()) {
        throw Failure{Fault::usage, "{} is no GPU, and only a GPU's sort has shapes to tune", facts.name};
    }
    if (keeps) {
        // Better to learn now than in a minute that the cache cannot be written.
        keep_rows(facts);
    }

    fmt::print("Device: {}\nDriver: {}; {}; clsort {}\n\n{:<9}{:>10}{:>7}{:>11}{:>10}  settings\n",
               describe_device(sorter.get()), facts.driver, facts.version, clsort_version(), "row", "keys", "tried",
               "ms before", "ms after");
    auto rows_left = std::ssize(rows);
    for (const TunedRow& row : rows) {
        const auto now = std::chrono::steady_clock::now();
        const auto end = now + (deadline - now) / rows_left--;
        RowTimer timer{*sorter, row, start};
        const std::optional<Found> found = search_shapes(timer.tryer(), end);
        show_status("");
        if (!found || !timer.all_right) {
            throw Failure{Fault::failure, "a sort failed on {}, so nothing was kept. `clsort selftest` tells more",
                          facts.name};
        }
        fmt::print("{:<9}{:>10}{:>7}{:>11}{:>10}  {}\n", row.name, timer.count(), found->tried,
                   format_ms(found->ms_before), format_ms(found->ms),
                   found->settings.empty() ? "(the usual)" : found->settings);
        static_cast<void>(std::fflush(stdout));
        facts.tuned_rows[entry_class({row.type, 1, false, job::Sort{}, row.value_bytes})] = found->settings;
    }
    if (keeps) {
        keep_rows(facts);
    }
    fmt::print(
        "\nEvery result was right. {}\nSend this table to the project, and it can become a row for this kind of GPU.\n",
        keeps ? "clsort now uses these shapes on this device and driver." : "With --from, nothing is kept.");
    return 0;
}

}  // namespace

Command tune_command() {
    return {"tune", "", "Find the shapes in which this GPU sorts fastest, and keep them.",
            join_flags({device_flags(),
                        {{0, "seconds", "N", "About how long to search. Default: 60."},
                         {0, "only", "ROW[,ROW...]", "{}, or all. Default: all.", list_names(rows_to_tune)},
                         {0, "from", "SETTINGS", "Start from these, such as portable, and keep nothing."},
                         {0, "forget", "", "Go back to the usual shapes."}}}),
            run_tune_command};
}

}  // namespace clsort
