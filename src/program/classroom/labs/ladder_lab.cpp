// From one host thread to the tuned sort, one change at a time.
#include <algorithm>
#include <random>

#include "api/inspect.hpp"
#include "base/text.hpp"
#include "classroom/labs/lab.hpp"
#include "classroom/labs/ladder_sorts.hpp"
#include "devices/measure/copy_trial.hpp"
#include "devices/measure/device_trial.hpp"
#include "devices/measure/plot.hpp"

namespace clsort {
namespace {

struct Rung {
    Algorithm algorithm;
    const char* change;
    Contender (*variant)(Engine&) = nullptr;  ///< Runs in place of the algorithm, of which it is a simpler form.
};

constexpr std::array<Rung, 8> bitonic_rungs{{
    {Algorithm::host_bitonic, "one host thread"},
    {Algorithm::bitonic_scalar, "a work-item for each comparator"},
    {Algorithm::bitonic, "four keys in an int4", bitonic_vectors_contender},
    {Algorithm::bitonic, "passes merged within the int4"},
    {Algorithm::bitonic_fused, "passes fused in local memory"},
    {Algorithm::radix_plain, "digits counted, not compared"},
    {Algorithm::radix, "buckets from a sample", sample_sort_contender},
    {Algorithm::automatic, "tiles, and cheaper digits"},
}};

constexpr std::array<Rung, 4> odd_even_rungs{{
    {Algorithm::host_odd_even, "one host thread"},
    {Algorithm::odd_even_naive, "a work-item for each key"},
    {Algorithm::odd_even_half, "no idle work-items"},
    {Algorithm::odd_even, "four keys in an int4"},
}};

/// Each run gets the keys in a new order: a core learns the branches of a short input that it has sorted before.
class StandardSortTrial final : public Trial {
public:
    explicit StandardSortTrial(const Workload& workload) : data_{clone(workload.input)} {}

    void restore() override { std::ranges::shuffle(keys(), random_); }
    void run() override { std::ranges::sort(keys()); }
    HostData take_result() override { return std::move(data_); }

private:
    std::span<std::int32_t> keys() { return {data_.keys.as<std::int32_t>(), data_.keys.size()}; }

    HostData data_;
    std::mt19937 random_{1};
};

/// Uniform i32 keys, and their right order.
class Specimen {
public:
    Specimen(std::uint64_t count, std::optional<unsigned> repeats)
        : request_{i32, count}, input_{generate(request_, distributions.front(), 1)}, repeats_{repeats} {}

    [[nodiscard]] std::uint64_t count() const { return request_.count; }
    [[nodiscard]] Measurement time(const Contender& contender, bool host_to_host = false) const {
        return measure(contender, {request_, input_, host_to_host}, checker_, repeats_);
    }

private:
    Request request_;
    HostData input_;
    Checker checker_{request_, input_};
    std::optional<unsigned> repeats_;
};

void climb(clsort_sorter& sorter, std::span<const Rung> rungs, const Specimen& keys, Sheet sheet, Notebook& notebook) {
    // Like a sort's launches, the copies are queued together and waited for once.
    constexpr unsigned copies = 32;
    Measurement copy = keys.time(copy_contender(sorter.engine(), copies));
    copy.ms /= copies;
    notebook.judge(copy.name, copy.fault);
    BarChart chart{fmt::format("{}, {} keys", sheet.title, format_count(keys.count())), "milliseconds"};
    sheet.title = fmt::format("{}. One copy of them takes {} ms: {}B/s, read and written.", chart.title,
                              format_ms(copy.ms), format_si(8 * copy.keys_per_second(keys.count())));
    sheet.columns = {{"algorithm", "algorithm"},
                     {"change", "the change"},
                     {"ms", "ms"},
                     {"launches", "launches"},
                     {"gain", "gain"},
                     {"copy_share", "of copy"},
                     {"launch_copy_share", "per launch"},
                     {"verified", "result"}};
    for (const auto& [algorithm, change, variant] : rungs) {
        const Measurement result =
            keys.time(variant != nullptr ? variant(sorter.engine()) : own_contender(&sorter, {algorithm}));
        const Cell gain = chart.bars.empty() ? Cell{} : Cell::factor(chart.bars.back().length / result.ms);
        const double share = copy.ms / result.ms;
        const std::uint64_t launches = result.notes.launches;
        const bool passes = launches > 0 && is_network(info(algorithm));
        sheet.rows.push_back({Cell::words(result.name), Cell::words(change), Cell::ms(result.ms), Cell::count(launches),
                              gain, Cell::percent(share),
                              passes ? Cell::percent(share * static_cast<double>(launches)) : Cell{},
                              notebook.judge(result.name, result.fault)});
        chart.bars.push_back(
            {result.name, result.ms,
             fmt::format("{} ms{}{}", format_ms(result.ms), gain.text.empty() ? "" : ", gain ", gain.text)});
    }
    chart.bars.push_back({"one copy", copy.ms, fmt::format("{} ms", format_ms(copy.ms))});
    notebook.add(sheet);
    notebook.charts.push_back(draw(chart));
}

void sweep_groups(clsort_sorter& sorter, const Specimen& keys, Notebook& notebook) {
    Sheet sheet{
        "group_sizes",
        fmt::format("Work-group sizes of bitonic, {} keys", format_count(keys.count())),
        {{"local_size", "work-items"}, {"ms", "ms"}, {"gain", "gain"}, {"verified", "result"}},
        "The kernel has no barrier, so the size changes only how it is scheduled. A GPU runs 32 or 64 work-items "
        "in step, and a smaller group leaves lanes empty. A CPU runs a group as one loop, and pays for each start. In "
        "the last row the launches name no size, as in the classic sample, and the gain is over the fastest row."};
    Series line{"bitonic"};
    for (const unsigned group : {1U, 4U, 16U, 64U, 256U, 1024U}) {
        try {
            const Measurement result = keys.time(own_contender(&sorter, {Algorithm::bitonic, group}));
            sheet.rows.push_back({Cell::count(group), Cell::ms(result.ms),
                                  line.points.empty() ? Cell{} : Cell::factor(line.points.back().y / result.ms),
                                  notebook.judge(fmt::format("bitonic in groups of {}", group), result.fault)});
            line.points.push_back({static_cast<double>(group), result.ms});
        } catch (const LocalSizeTooLarge&) {
            break;
        }
    }
    const Measurement chosen = keys.time(own_contender(&sorter, {Algorithm::bitonic, drivers_choice}));
    sheet.rows.push_back({{{}, "driver"},
                          Cell::ms(chosen.ms),
                          Cell::factor(std::ranges::min(line.points, {}, &Series::Point::y).y / chosen.ms),
                          notebook.judge("bitonic in the driver's groups", chosen.fault)});
    const Series level{"the driver's choice", {{1, chosen.ms}, {line.points.back().x, chosen.ms}}};
    notebook.add(sheet);
    notebook.charts.push_back(draw(Plot{sheet.title, "work-items in a group", "milliseconds", {line, level}}));
}

/// The size from which `own` is faster at every size that was tried.
std::optional<std::uint64_t> overtakes(const Series& own, const Series& standard) {
    std::optional<std::uint64_t> size;
    for (std::size_t i = own.points.size(); i-- > 0 && own.points[i].y < standard.points[i].y;) {
        size = static_cast<std::uint64_t>(own.points[i].x);
    }
    return size;
}

void race(clsort_sorter& sorter, std::uint64_t most, std::optional<unsigned> repeats, Notebook& notebook) {
    Sheet sheet{
        "against_std_sort",
        "Against std::sort, in ms",
        {{"size", "keys"},
         {"std_sort_ms", "std::sort"},
         {"bitonic_ms", "bitonic"},
         {"auto_ms", "auto"},
         {"auto_from_host_ms", "auto, with the copies"},
         {"verified", "result"}},
        "A launch has a fixed cost, so the device's times are flat at first. The last column starts and ends in "
        "host memory, as std::sort does; the others find their keys on the device."};
    // Named, so that small inputs do not stay on the host.
    const Algorithm tuned = usual_set(sorter.engine().facts());
    const std::array contenders{
        Contender{"std::sort", [](const Workload& workload) { return std::make_unique<StandardSortTrial>(workload); }},
        own_contender(&sorter, {Algorithm::bitonic}), own_contender(&sorter, {tuned}), own_contender(&sorter, {tuned})};
    Plot plot{"Against std::sort", "keys", "milliseconds"};
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        plot.series.push_back({sheet.columns[i + 1].heading});
    }
    for (std::uint64_t size = std::min<std::uint64_t>(most, 32); size <= most; size *= 2) {
        const Specimen keys{size, repeats};
        std::vector row{Cell::count(size)};
        std::optional<std::string> fault;
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const Measurement result = keys.time(contenders[i], i + 1 == contenders.size());
            row.push_back(Cell::ms(result.ms));
            plot.series[i].points.push_back({static_cast<double>(size), result.ms});
            fault = result.fault ? fmt::format("{}: {}", result.name, *result.fault) : fault;
        }
        row.push_back(notebook.judge(fmt::format("a sort of {} keys", size), fault));
        sheet.rows.push_back(row);
    }
    notebook.add(sheet);
    notebook.charts.push_back(draw(plot));

    Sheet summary{"overtakes_std_sort",
                  "Where the device overtakes std::sort",
                  {{"algorithm", "algorithm"}, {"size", "from this many keys"}},
                  "From there on it is faster at every size above. For keys in host memory, the last row is the one "
                  "that counts."};
    for (std::size_t i = 1; i < plot.series.size(); ++i) {
        const auto size = overtakes(plot.series[i], plot.series.front());
        summary.rows.push_back(
            {Cell::words(plot.series[i].name), size ? Cell::count(*size) : Cell{{}, "not in this range"}});
    }
    notebook.add(summary);
}

}  // namespace

void ladder_lab(clsort_sorter& sorter, const LadderOptions& options, Notebook& notebook) {
    const bool cpu = sorter.engine().facts().kind == DeviceKind::cpu;
    const unsigned fewer = sorter.engine().facts().simulated ? 10 : 0;
    const Request request{i32, options.size.value_or((cpu ? 1 << 20 : 1 << 22) >> fewer)};
    const Request quadratic{i32, options.odd_even_size.value_or((cpu ? 1 << 14 : 1 << 16) >> fewer)};
    sorter.engine().check(request, {Algorithm::bitonic});
    check_applies(Algorithm::host_odd_even, quadratic, DeviceKind::cpu);

    const Specimen keys{request.count, options.repeats};
    climb(sorter, bitonic_rungs, keys,
          {"bitonic",
           "The bitonic ladder",
           {},
           "The gain is over the row above. 'Of copy' is the sort's rate as a share of a plain copy's. Each launch of "
           "a network reads and writes every key, so 'per launch' multiplies that share by the launches: near 100%, "
           "memory is the limit and only fewer launches can help. Work in place and in cache can pass it. Fusing "
           "trades launches for barriers and local memory, which pays on a GPU and may not on a CPU. A radix sort's "
           "passes do not grow with the keys: radix-plain always makes eight. sample-plain moves each key once, to a "
           "bucket that "
           "local memory holds, and auto does the same without an atomic in global memory for each key."},
          notebook);
    climb(sorter, odd_even_rungs, {quadratic.count, options.repeats},
          {"odd_even",
           "The odd-even ladder",
           {},
           "Every form launches once for each key. While a phase is shorter than the fixed cost of a launch, a better "
           "kernel gains little; --odd-even-size makes the phases longer."},
          notebook);
    sweep_groups(sorter, keys, notebook);
    race(sorter, std::min<std::uint64_t>(request.count, 1 << 20), options.repeats, notebook);
}

}  // namespace clsort
