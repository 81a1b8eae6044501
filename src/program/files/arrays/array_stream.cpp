// Arrays that are read a piece at a time.
#include "base/text.hpp"
#include "files/arrays/array.hpp"
#include "files/arrays/run_merger.hpp"

namespace clsort {
namespace {

class KeyReader {
public:
    KeyReader(const ArrayStream& stream, bool descending)
        : stream_{stream}, descending_{descending}, type_{stream.layout.type} {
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
        from_stored(stream_.layout, descending_,
                    std::as_writable_bytes(std::span{keys.data() + start, keys.size() - start}));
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
            throw Failure{Fault::usage, "{} bytes are not a whole number of {} keys", total_, type_.name};
        }
    }

    const ArrayStream& stream_;
    bool descending_;
    KeyType type_;
    std::uint64_t total_ = 0;
    bool ended_ = false;
};

std::byte* bytes_of(const Bytes& bytes) {
    return reinterpret_cast<std::byte*>(bytes.data());
}

class StreamSorter {
public:
    StreamSorter(const ArrayStream& stream, const SortOptions& wanted, const Allowance& allowed, KeySorter& sorter)
        : stream_{stream}, wanted_{wanted}, allowed_{allowed}, sorter_{sorter} {}

    void make_runs() {
        for (KeyReader reader{stream_, wanted_.descending}; !reader.ended();) {
            keys_.resize(0);
            const std::uint64_t size = reader.read(keys_, batch_keys_);
            indices_.resize(size * index_bytes_);
            for (std::uint64_t i = 0; wanted_.argsort && i < size; ++i) {
                store_element(bytes_of(indices_), 8, i, count_ + i);
            }
            count_ += size;
            sort_batch();
            if (runs_ || !reader.ended()) {
                runs_ = runs_ ? std::move(runs_) : std::make_unique<StoredRuns>(allowed_.folder);
                store_batch(*runs_, wanted_.unique ? size : std::min(size, wanted_.top));
                runs_->starts.push_back(runs_->keys.size() / type_.bytes);
            }
        }
        while (runs_ && runs_->count() > RunMerger::most_runs(batch_keys_)) {
            runs_ = join_runs(*runs_);
        }
    }

    /// Gives the result to `write`, or only counts it if that is empty. Returns its length.
    std::uint64_t deliver(const std::function<void(std::string_view)>& write) {
        delivered_ = 0;
        if (!runs_) {
            deliver_batch(write);
            return delivered_;
        }
        RunMerger merger{*runs_, 0, runs_->count(), type_, wanted_.descending, index_bytes_, batch_keys_};
        stream_.progress.begin("Merging", count_);
        while (delivered_ < wanted_.top && merger.gather(keys_, indices_)) {
            sort_batch();
            deliver_batch(write);
            stream_.progress.done = delivered_;
        }
        return delivered_;
    }

    [[nodiscard]] std::uint64_t count() const { return count_; }

private:
    void sort_batch() {
        sorter_.sort({type_, bytes_of(keys_), keys_.size() / type_.bytes, wanted_.descending},
                     {bytes_of(indices_), index_bytes_});
    }

    void store_batch(StoredRuns& runs, std::uint64_t size) const {
        runs.keys.append(keys_.view().substr(0, size * type_.bytes));
        runs.indices.append(indices_.view().substr(0, size * index_bytes_));
    }

    /// Makes one run of each group of neighbours.
    std::unique_ptr<StoredRuns> join_runs(const StoredRuns& runs) {
        auto joined = std::make_unique<StoredRuns>(allowed_.folder);
        stream_.progress.begin("Merging", runs.starts.back());
        const std::size_t group = RunMerger::most_runs(batch_keys_);
        for (std::size_t first = 0; first < runs.count(); first += group) {
            const std::size_t last = std::min(first + group, runs.count());
            RunMerger merger{runs, first, last, type_, wanted_.descending, index_bytes_, batch_keys_};
            while (merger.gather(keys_, indices_)) {
                sort_batch();
                store_batch(*joined, keys_.size() / type_.bytes);
            }
            stream_.progress.done = joined->starts.emplace_back(runs.starts[last]);
        }
        return joined;
    }

    void deliver_batch(const std::function<void(std::string_view)>& write) {
        const std::uint64_t size = keys_.size() / type_.bytes;
        const Bytes& result = wanted_.argsort ? indices_ : keys_;
        const unsigned bytes = wanted_.argsort ? 8 : type_.bytes;
        std::uint64_t kept = wanted_.unique ? 0 : size;
        for (std::uint64_t i = 0; wanted_.unique && i < size; ++i) {
            const std::uint64_t key = load_element(bytes_of(keys_), type_.bytes, i);
            const bool fresh = std::exchange(last_key_, key) != key || delivered_ + kept == 0;
            if (fresh && write) {
                store_element(bytes_of(result), bytes, kept, load_element(bytes_of(result), bytes, i));
            }
            kept += fresh ? 1 : 0;
        }
        kept = std::min(kept, wanted_.top - delivered_);
        delivered_ += kept;
        if (write) {
            to_stored(stream_.layout, wanted_.descending, {bytes_of(result), wanted_.argsort ? 0 : kept * bytes});
            write(result.view().substr(0, kept * bytes));
        }
    }

    const ArrayStream& stream_;
    const SortOptions& wanted_;
    const Allowance& allowed_;
    KeySorter& sorter_;
    KeyType type_ = stream_.layout.type;
    unsigned index_bytes_ = wanted_.argsort ? 8 : 0;
    // The runs' buffers, a batch, and the sort's own copies, in which a pair's key has at least 4 bytes.
    std::uint64_t key_cost_ = 4 * (wanted_.argsort ? std::max(type_.bytes, 4U) + 8 : type_.bytes);
    std::uint64_t batch_keys_ = std::max<std::uint64_t>(allowed_.for_sorts() / (key_cost_ + allowed_.sorter_bytes), 1);
    Bytes keys_, indices_;  ///< Of one batch. Only an argsort has indices.
    std::unique_ptr<StoredRuns> runs_;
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
    for (KeyReader reader{stream, wanted.descending}; !reader.ended();) {
        std::uint64_t at = keys.size() / layout.type.bytes;
        const std::uint64_t end = at + reader.read(keys, std::max<std::uint64_t>(lines.inner, 1 << 16));
        const auto code = [&](std::uint64_t index) {
            return order.code(load_element(bytes_of(keys), layout.type.bytes, index));
        };
        for (at = std::max(at, lines.inner); at < end; ++at) {
            const bool falls = wanted.unique ? code(at) <= code(at - lines.inner) : code(at) < code(at - lines.inner);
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
