#include "files/rows/row_runs.hpp"

namespace clsort {
namespace {

using Sizes = std::array<std::uint32_t, 2>;
using Run = RowRuns::Run;

constexpr std::size_t merged_block = 1 << 18;

class RunReader {
public:
    RunReader(const TemporaryFile& file, const Run& run, std::size_t spare_bytes)
        : file_{&file}, next_{run.begin}, end_{run.end}, buffer_(run.least_buffer + spare_bytes + 8, '\0') {}

    /// Moves on to the next row, if there is one.
    bool advance() {
        at_ += std::exchange(size_, 0);
        if (at_ == held_ && next_ == end_) {
            return false;
        }
        Sizes sizes{};
        hold(sizeof sizes);
        std::memcpy(sizes.data(), buffer_.data() + at_, sizeof sizes);
        size_ = sizeof sizes + sizes[0] + sizes[1];
        hold(size_);
        key = {buffer_.data() + at_ + sizeof sizes, sizes[0]};
        row = {key.data() + key.size(), sizes[1]};
        return true;
    }

    /// The key's first bytes, without the mark for a present cell, which says little. They decide most comparisons.
    [[nodiscard]] std::uint64_t lead() const {
        if (key[0] != 0) {
            return ~std::uint64_t{0};
        }
        const std::uint64_t word = os::swap_bytes(load_word(key.data() + 1));
        return key.size() > 8 ? word : word & ~(~std::uint64_t{0} >> 8 * (key.size() - 1));
    }

    /// The row as a run stores it.
    [[nodiscard]] std::string_view stored() const { return {buffer_.data() + at_, size_}; }

    std::string_view key;
    std::string_view row;

private:
    void hold(std::size_t bytes) {
        if (held_ - at_ >= bytes) {
            return;
        }
        std::memmove(buffer_.data(), buffer_.data() + at_, held_ - at_);
        held_ -= std::exchange(at_, 0);
        // Eight more bytes can always be loaded.
        const std::uint64_t more = std::min<std::uint64_t>(buffer_.size() - 8 - held_, end_ - next_);
        file_->read(next_, buffer_.data() + held_, more);
        next_ += more;
        held_ += more;
    }

    const TemporaryFile* file_;
    std::uint64_t next_;
    std::uint64_t end_;
    std::string buffer_;
    std::size_t at_ = 0;
    std::size_t held_ = 0;
    std::size_t size_ = 0;
};

/// A tournament among the runs' first rows. Each inner node holds the loser of its match.
class Tournament {
public:
    explicit Tournament(std::vector<RunReader> readers) : readers_{std::move(readers)}, losers_(readers_.size()) {
        std::vector<Entry> winners(2 * readers_.size());
        for (std::size_t run = 0; run < readers_.size(); ++run) {
            winners[readers_.size() + run] = next_of(run);
        }
        for (std::size_t node = readers_.size() - 1; node > 0; --node) {
            const std::size_t better = before(winners[2 * node + 1], winners[2 * node]) ? 1 : 0;
            winners[node] = winners[2 * node + better];
            losers_[node] = winners[2 * node + 1 - better];
        }
        winner_ = winners[1];
    }

    /// Null when all have ended.
    [[nodiscard]] const RunReader* first() const { return winner_.run == ended ? nullptr : &readers_[winner_.run]; }

    void advance() {
        std::size_t node = (readers_.size() + winner_.run) / 2;
        Entry entry = next_of(winner_.run);
        for (; node > 0; node /= 2) {
            const Entry other = losers_[node];
            const bool loses = before(other, entry);
            losers_[node] = {loses ? entry.lead : other.lead, loses ? entry.run : other.run};
            entry = {loses ? other.lead : entry.lead, loses ? other.run : entry.run};
        }
        winner_ = entry;
    }

private:
    static constexpr std::size_t ended = npos;

    struct Entry {
        std::uint64_t lead = ~std::uint64_t{0};
        std::size_t run = ended;
    };

    Entry next_of(std::size_t run) { return readers_[run].advance() ? Entry{readers_[run].lead(), run} : Entry{}; }

    [[nodiscard]] bool before(Entry a, Entry b) const {
        if (a.lead != b.lead) {
            return a.lead < b.lead;
        }
        const int order = a.run == ended || b.run == ended ? 0 : readers_[a.run].key.compare(readers_[b.run].key);
        return order != 0 ? order < 0 : a.run < b.run;
    }

    std::vector<RunReader> readers_;
    std::vector<Entry> losers_;
    Entry winner_;
};

/// The first runs, as many as this memory can merge at once, and no fewer than two.
std::span<const Run> first_group(std::span<const Run> runs, std::uint64_t memory) {
    std::size_t size = 0;
    for (std::uint64_t needed = 0; size < runs.size(); ++size) {
        needed += runs[size].least_buffer + sizeof(RunReader);
        if (needed > memory && size >= 2) {
            break;
        }
    }
    return runs.first(size);
}

/// The buffers take up to `memory` more than they must.
Tournament start_merge(const TemporaryFile& file, std::span<const Run> runs, std::uint64_t memory) {
    std::vector<RunReader> readers;
    readers.reserve(runs.size());
    for (const Run& run : runs) {
        readers.emplace_back(file, run, std::min<std::uint64_t>(memory / runs.size(), merged_block / 2));
    }
    return Tournament{std::move(readers)};
}

}  // namespace

void RowRuns::add(const Table& table, const RowKeys& keys, const HostArray& order, const TableWriter& writer,
                  Progress& progress) {
    std::atomic<std::uint64_t> longest = 4096;
    const auto make = [&](std::uint64_t place, std::uint64_t end, bool is_due, std::string& bytes) {
        for (bytes.clear(); place < end && !overfills(bytes.size(), table.row(order[place]), is_due); ++place) {
            prefetch_rows(table, order, place);
            keys.prefetch(order[std::min(place + 16, end - 1)]);
            const std::size_t start = bytes.append(sizeof(Sizes), '\0').size();
            keys.encode(order[place], bytes);
            const std::size_t middle = bytes.size();
            writer.append_row(table, order[place], bytes);
            if (bytes.size() - start > 0xFFFFFFFF) {
                throw Failure{Fault::usage, "{}: the row and its key are longer than 4 GiB", table.place(order[place])};
            }
            const Sizes sizes{static_cast<std::uint32_t>(middle - start),
                              static_cast<std::uint32_t>(bytes.size() - middle)};
            std::memcpy(bytes.data() + start - sizeof sizes, sizes.data(), sizeof sizes);
            const std::uint64_t size = sizeof sizes + bytes.size() - start;
            for (std::uint64_t known = longest; size > known && !longest.compare_exchange_weak(known, size);) {
            }
        }
        return place;
    };
    progress.begin("Writing a sorted run", order.size());
    write_chunks(order.size(), rows_each_chunk(table) / 4 + 1, progress, make,
                 [&](std::string_view bytes) { file_.append(bytes); });
    runs_.push_back({runs_.empty() ? 0 : runs_.back().end, file_.size(), longest});
    rows_ += order.size();
}

/// Makes one run of each group of neighbours.
void RowRuns::join_runs(Progress& progress) {
    TemporaryFile file{allowed_.folder};
    std::vector<Run> joined;
    progress.begin("Merging", file_.size());
    std::string bytes;
    for (std::span<const Run> rest = runs_, group; !rest.empty(); rest = rest.subspan(group.size())) {
        group = first_group(rest, allowed_.memory / 4);
        for (Tournament rows = start_merge(file_, group, allowed_.memory / 4); rows.first() != nullptr;
             rows.advance()) {
            if (bytes.append(rows.first()->stored()).size() >= merged_block) {
                file.append(bytes);
                bytes.clear();
                progress.done = file.size();
            }
        }
        joined.push_back(
            {group.front().begin, group.back().end, std::ranges::max(group, {}, &Run::least_buffer).least_buffer});
    }
    file.append(bytes);
    file_ = std::move(file);
    runs_ = std::move(joined);
}

std::uint64_t RowRuns::merge(const SortOptions& wanted, TableWriter& writer, Progress& progress) {
    while (first_group(runs_, allowed_.memory / 4).size() < runs_.size()) {
        join_runs(progress);
    }
    progress.begin("Merging", std::min(rows_, wanted.top));
    std::string lines;
    std::string last_key;
    std::size_t last_row = 0;
    std::uint64_t written = 0;
    for (Tournament rows = start_merge(file_, runs_, allowed_.memory / 4); rows.first() != nullptr; rows.advance()) {
        if (wanted.unique && rows.first()->key == last_key) {
            if (wanted.last) {
                lines.erase(last_row).append(rows.first()->row);
            }
            continue;
        }
        if (written == wanted.top) {
            break;
        }
        if (lines.size() >= merged_block) {
            writer.write(lines);
            lines.clear();
            progress.done = written;
        }
        if (wanted.unique) {
            last_key = rows.first()->key;
        }
        last_row = lines.size();
        lines += rows.first()->row;
        ++written;
    }
    writer.write(lines);
    return written;
}

}  // namespace clsort
