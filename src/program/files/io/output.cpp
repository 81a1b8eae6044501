#include "files/io/output.hpp"

#include <condition_variable>
#include <mutex>

#include "base/arithmetic.hpp"
#include "base/parallel.hpp"

namespace clsort {

template <class Work>
auto Output::attempt(Work work) const {
    return clsort::attempt(work, Fault::failure, "cannot write {}: {}",
                           name_ == "-" ? "to standard output" : "'" + name_ + "'");
}

Output::Output(std::string path)
    : name_{std::move(path)},
      compressor_{make_codec(compression_of_name(name_), false)},
      destination_{attempt([this] { return os::Destination{name_}; })},
      replaced_{os::state_of(destination_.target())} {}

void Output::follow(const Input& input) {
    const Compression named = compression_of_name(name_);
    if ((named == Compression::none && replaces(input.state())) ||
        (named == Compression::gzip && input.compression() == Compression::bgzf)) {
        compressor_ = make_codec(input.compression(), false);
    }
}

void Output::write(std::string_view bytes) {
    compressor_ ? compress(bytes, false) : store(bytes);
}

void Output::compress(std::string_view bytes, bool last) {
    std::string packed(bytes.empty() && !last ? 0 : 1 << 16, '\0');
    for (bool whole = false; last ? !whole : !bytes.empty();) {
        std::span<char> room{packed};
        whole = compressor_->run(bytes, room, last);
        store({packed.data(), packed.size() - room.size()});
    }
}

void Output::store(std::string_view bytes) {
    attempt([&] { destination_.write(bytes); });
}

void Output::check_unchanged(const std::vector<os::FileState>& inputs) const {
    for (const os::FileState& input : inputs) {
        if (replaces(input) && os::state_of(destination_.target()).value_or(input) != input) {
            throw Failure{Fault::failure, "'{}' changed while it was sorted, so it was not replaced", name_};
        }
    }
}

void Output::commit(const std::vector<os::FileState>& inputs) {
    if (compressor_) {
        compress({}, true);
    }
    if (is_hidden()) {
        // An old file goes only when the new one is on the disk.
        attempt([this] { destination_.secure(); });
        check_unchanged(inputs);
        attempt([this] { destination_.replace(); });
    }
}

void write_chunks(std::uint64_t size, std::uint64_t grain, Progress& progress,
                  const std::function<std::uint64_t(std::uint64_t, std::uint64_t, bool, std::string&)>& make,
                  const std::function<void(std::string_view)>& write) {
    std::mutex mutex;
    std::condition_variable turn_changed;
    std::uint64_t turn = 0;
    bool failed = false;
    std::string due;
    // Not thread_local: mingw-w64 frees a thread's storage before it runs the destructors.
    struct alignas(128) Worker {
        std::string text;
    };
    const unsigned cores = cores_for(size, grain);
    std::vector<Worker> workers(cores);
    parallel_claims(cores, ceil_div(size, grain), [&](unsigned worker, std::uint64_t chunk) {
        const std::uint64_t begin = chunk * grain;
        const std::uint64_t end = std::min(begin + grain, size);
        std::string& text = workers[worker].text;
        std::unique_lock lock{mutex, std::defer_lock};
        try {
            std::uint64_t made = make(begin, end, false, text);
            lock.lock();
            turn_changed.wait(lock, [&] { return turn == begin || failed; });
            write(failed ? std::string_view{} : text);
            while (made < end && !failed) {
                made = make(made, end, true, due);
                write(due);
            }
        } catch (...) {
            if (!lock) {
                lock.lock();
            }
            failed = true;
            turn_changed.notify_all();
            throw;
        }
        progress.done = turn = end;
        turn_changed.notify_all();
    });
}

}  // namespace clsort
