// The merge runs on the device too. Of each run's next keys it takes those that no unread key can precede, and sorts
// them.
#include "formats/array_stream.hpp"

#include <algorithm>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/text.hpp"
#include "formats/array.hpp"

namespace clsort {
namespace {

class KeyReader {
public:
    explicit KeyReader(const ArrayStream& stream) : stream_{stream}, type_{stream.layout.type} {
        stream.progress.begin("Reading", stream.layout.shape.empty() ? 0 : stream.layout.count() * type_.bytes);
    }

    /// Appends up to `most` keys as a sort takes them, and returns how many.
    std::uint64_t read(Bytes& keys, std::uint64_t most) {
        const std::uint64_t start = keys.size();
        const std::uint64_t wanted = most * type_.bytes;
        for (std::uint64_t got = 0; !ended_ && got < wanted; got = keys.size() - start) {
            const std::uint64_t more = std::min<std::uint64_t>(wanted - got, 4 << 20);
            keys.resize(start + got + more);
            keys.resize(start + got + stream_.input.read(keys.data() + start + got, more));
            ended_ = keys.size() < start + got + more;
            stream_.progress.done = total_ += keys.size() - start - got;
            check();
        }
        from_stored(stream_.layout, std::as_writable_bytes(std::span{keys.data() + start, keys.size() - start}));
        return (keys.size() - start) / type_.bytes;
    }

    [[nodiscard]] bool ended() const { return ended_; }

private:
    void check() const {
        const ArrayLayout& layout = stream_.layout;
        if (layout.shape.empty()) {
            stream_.input.check_expansion(total_);
        } else if (ended_ || total_ > layout.count() * type_.bytes) {
            check_npy_data(layout, total_);
        }
        if (ended_ && total_ % type_.bytes != 0) {
            throw Error{Fault::usage, "{} bytes are not a whole number of {} keys", total_, type_.name};
        }
    }

    const ArrayStream& stream_;
    KeyType type_;
    std::uint64_t total_ = 0;
    bool ended_ = false;
};

std::byte* bytes_of(const Bytes& bytes) {
    return reinterpret_cast<std::byte*>(bytes.data());
}

/// Sorted keys, and in an argsort their indices.
struct Batch {
    Bytes keys;
    Bytes indices;
};

class StreamSorter {
public:
    StreamSorter(const ArrayStream& stream, const SortOptions& wanted, const Allowance& allowed, KeySorter& sorter)
        : stream_{stream},
          wanted_{wanted},
          allowed_{allowed},
          sorter_{sorter},
          type_{stream.layout.type},
          index_bytes_{wanted.argsort ? 8U : 0U},
          // The runs' buffers, a batch, and the sort's own copies.
          batch_keys_{std::max<std::uint64_t>(allowed.memory / 4 / (type_.bytes + index_bytes_), 1)} {}

    void make_runs() {
        for (KeyReader reader{stream_}; !reader.ended();) {
            batch_.keys.resize(0);
            const std::uint64_t size = reader.read(batch_.keys, batch_keys_);
            batch_.indices.resize(size * index_bytes_);
            for (std::uint64_t i = 0; wanted_.argsort && i < size; ++i) {
                store_element(bytes_of(batch_.indices), 8, i, count_ + i);
            }
            count_ += size;
            sort_batch();
            if (file_ || !reader.ended()) {
                keep_run(wanted_.unique ? size : std::min(size, wanted_.top));
            }
        }
    }

    /// Gives the result to `write`, or only counts it if that is empty. Returns its length.
    std::uint64_t deliver(const std::function<void(std::string_view)>& write) {
        delivered_ = 0;
        if (!file_) {
            deliver_batch(write);
            return delivered_;
        }
        std::vector<Run> runs;
        runs.reserve(stored_.size());
        for (const auto& [start, size] : stored_) {
            runs.push_back({start, size});
        }
        stream_.progress.begin("Merging", count_);
        while (delivered_ < wanted_.top && gather_batch(runs)) {
            sort_batch();
            deliver_batch(write);
            stream_.progress.done = delivered_;
        }
        return delivered_;
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }

private:
    /// A run's keys on disk are followed by its indices.
    struct Run {
        std::uint64_t start;
        std::uint64_t size;
        std::uint64_t read = 0;
        std::string keys{};  ///< Read, and not yet taken.
        std::string indices{};
    };

    void sort_batch() {
        const Request request{type_, batch_.keys.size() / type_.bytes, wanted_.descending,
                              wanted_.argsort ? Payload::values : Payload::none, index_bytes_};
        sorter_.sort(request, {bytes_of(batch_.keys), bytes_of(batch_.indices)});
    }

    void keep_run(std::uint64_t size) {
        if (!file_) {
            file_.emplace(allowed_.folder);
        }
        stored_.emplace_back(file_->size(), size);
        file_->append(batch_.keys.view().substr(0, size * type_.bytes));
        file_->append(batch_.indices.view().substr(0, size * index_bytes_));
    }

    [[nodiscard]] std::uint64_t rank(const Run& run, std::uint64_t index) const {
        return KeyOrder{type_, wanted_.descending}.rank(
            load_element(reinterpret_cast<const std::byte*>(run.keys.data()), type_.bytes, index));
    }

    void top_up(Run& run, std::uint64_t share, const TemporaryFile& file) const {
        const std::uint64_t more = std::min(share - run.keys.size() / type_.bytes, run.size - run.read);
        const auto append = [&](std::string& to, std::uint64_t start, unsigned bytes) {
            to.reserve(share * bytes);
            to.resize(to.size() + more * bytes);
            file.read(start + run.read * bytes, to.data() + to.size() - more * bytes, more * bytes);
        };
        append(run.keys, run.start, type_.bytes);
        append(run.indices, run.start + run.size * type_.bytes, index_bytes_);
        run.read += more;
    }

    /// Returns whether any keys were left. Among equal ones, those of earlier runs go first.
    bool gather_batch(std::vector<Run>& runs) {
        std::pair bound{~std::uint64_t{0}, runs.size()};
        for (std::size_t which = 0; file_ && which < runs.size(); ++which) {
            Run& run = runs[which];
            top_up(run, std::max<std::uint64_t>(batch_keys_ / runs.size(), 1), *file_);
            if (run.read < run.size) {
                bound = std::min(bound, {rank(run, run.keys.size() / type_.bytes - 1), which});
            }
        }
        batch_.keys.resize(0);
        batch_.indices.resize(0);
        for (std::size_t which = 0; which < runs.size(); ++which) {
            Run& run = runs[which];
            const std::uint64_t taken = first_where(0, run.keys.size() / type_.bytes, [&](std::uint64_t index) {
                return std::pair{rank(run, index), which} > bound;
            });
            const auto take = [&](std::string& from, Bytes& to, unsigned bytes) {
                to.append(std::string_view{from}.substr(0, taken * bytes));
                from.erase(0, taken * bytes);
            };
            take(run.keys, batch_.keys, type_.bytes);
            take(run.indices, batch_.indices, index_bytes_);
        }
        return batch_.keys.size() > 0;
    }

    void deliver_batch(const std::function<void(std::string_view)>& write) {
        const std::uint64_t size = batch_.keys.size() / type_.bytes;
        const Bytes& result = wanted_.argsort ? batch_.indices : batch_.keys;
        const unsigned bytes = wanted_.argsort ? 8 : type_.bytes;
        std::uint64_t kept = wanted_.unique ? 0 : size;
        for (std::uint64_t i = 0; wanted_.unique && i < size; ++i) {
            const std::uint64_t key = load_element(bytes_of(batch_.keys), type_.bytes, i);
            const bool fresh = std::exchange(last_key_, key) != key || delivered_ + kept == 0;
            if (fresh && write) {
                store_element(bytes_of(result), bytes, kept, load_element(bytes_of(result), bytes, i));
            }
            kept += fresh ? 1 : 0;
        }
        kept = std::min(kept, wanted_.top - delivered_);
        delivered_ += kept;
        if (write) {
            to_stored(stream_.layout, {bytes_of(result), wanted_.argsort ? 0 : kept * bytes});
            write(result.view().substr(0, kept * bytes));
        }
    }

    const ArrayStream& stream_;
    const SortOptions& wanted_;
    const Allowance& allowed_;
    KeySorter& sorter_;
    KeyType type_;
    unsigned index_bytes_;
    std::uint64_t batch_keys_;
    Batch batch_;
    std::optional<TemporaryFile> file_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> stored_;  ///< Each run's start and size.
    std::uint64_t count_ = 0;
    std::uint64_t delivered_ = 0;
    std::uint64_t last_key_ = 0;
};

}  // namespace

void sort_stream(const ArrayStream& stream, const SortOptions& wanted, const Allowance& allowed, KeySorter& sorter,
                 Output& output, const std::function<void()>& writing) {
    StreamSorter runs{stream, wanted, allowed, sorter};
    runs.make_runs();
    std::string header;
    if (!stream.layout.shape.empty()) {
        ArrayLayout layout = wanted.argsort ? ArrayLayout{i64, {}, false, stream.layout.fortran_order} : stream.layout;
        layout.shape = {wanted.unique ? runs.deliver({}) : std::min(runs.count(), wanted.top)};
        header = npy_header(layout);
    }
    writing();
    output.write(header);
    runs.deliver([&](std::string_view bytes) { output.write(bytes); });
}

std::optional<std::string> find_disorder(const ArrayStream& stream, std::size_t axis, const SortOptions& wanted) {
    const ArrayLayout& layout = stream.layout;
    const Lines lines = layout.shape.empty() ? Lines{1, ~std::uint64_t{0}, 1} : lines_along(layout, axis);
    const KeyOrder order{layout.type, wanted.descending};
    Bytes keys;
    std::uint64_t first = 0;  // The position of keys[0] in the stream.
    for (KeyReader reader{stream}; !reader.ended();) {
        std::uint64_t at = keys.size() / layout.type.bytes;
        const std::uint64_t end = at + reader.read(keys, std::max<std::uint64_t>(lines.inner, 1 << 16));
        const auto rank = [&](std::uint64_t index) {
            return order.rank(load_element(bytes_of(keys), layout.type.bytes, index));
        };
        for (at = std::max(at, lines.inner); at < end; ++at) {
            const bool falls = wanted.unique ? rank(at) <= rank(at - lines.inner) : rank(at) < rank(at - lines.inner);
            if (falls && (first + at) / lines.inner % lines.length != 0) {
                return fmt::format("key {} of the file, counted from 0, is out of order{}", first + at,
                                   wanted.unique ? ", or a repeat" : "");
            }
        }
        const std::uint64_t dropped = end - std::min(end, lines.inner);
        std::copy(keys.data() + dropped * layout.type.bytes, keys.data() + keys.size(), keys.data());
        keys.resize((end - dropped) * layout.type.bytes);
        first += dropped;
    }
    return std::nullopt;
}

}  // namespace clsort
