#include "files/io/allowance.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "os/path.hpp"
#include "os/system.hpp"

namespace clsort {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;
/// Its stack, and its buffers in a sort or for a chunk of the result.
constexpr std::uint64_t bytes_each_thread = 2 * mebibyte;

}  // namespace

void Allowance::restrain_process(bool named_by_user) const {
    cap_threads(static_cast<unsigned>(std::clamp<std::uint64_t>(cap / 4 / bytes_each_thread, 1, usable_threads())));
    if (named_by_user || cap < 2048 * mebibyte) {
        os::return_freed_memory();
    }
    if (cap < 32 * mebibyte) {
        os::forgo_large_pages();
    }
}

void Allowance::set_aside(std::uint64_t codec_bytes) {
    // The sixteenth is for what the allocator wastes.
    const std::uint64_t others = usable_threads() * bytes_each_thread + mebibyte + codec_bytes + cap / 16;
    memory = std::max({cap - std::min(others, cap), cap / 8, mebibyte});
}

void Allowance::check_disk(std::uint64_t needed) const {
    std::error_code unknown;
    if (const std::uint64_t free = std::filesystem::space(folder, unknown).available; needed > free) {
        throw Failure(Fault::usage,
                      "it is too large for {} of memory, and would need {} in {}, which has {} free; --temp-dir names "
                      "another folder",
                      format_bytes(cap), format_bytes(needed), quote(os::text_of(folder)), format_bytes(free));
    }
}

}  // namespace clsort
