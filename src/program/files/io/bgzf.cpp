// BGZF, the gzip of bgzip and tabix: members of up to 64 KiB that each state their size, and an empty one at the end.
#include "files/io/compression.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <new>
#include <string>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"
#include "base/parallel.hpp"

namespace clsort {
namespace {

using namespace std::string_view_literals;

/// A gzip header whose one extra field, BC, has two bytes: the size of the block, less one.
constexpr std::string_view bgzf_header = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0"sv;
/// So many bytes fit a block even if they cannot be compressed.
constexpr std::size_t bgzf_block_text = 0xFF00;

std::string bgzf_block(std::string_view text) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc{};
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner{&stream, deflateEnd};
    const std::size_t start = bgzf_header.size() + 2;
    std::string block{bgzf_header};
    block.resize(1 << 16);
    const auto* const in = reinterpret_cast<const Bytef*>(text.data());
    stream.next_in = in;
    stream.avail_in = static_cast<uInt>(text.size());
    stream.next_out = reinterpret_cast<Bytef*>(block.data() + start);
    stream.avail_out = static_cast<uInt>(block.size() - start);
    deflate(&stream, Z_FINISH);

    const std::size_t end = start + stream.total_out;
    block.resize(end + 8);
    auto* const bytes = reinterpret_cast<std::byte*>(block.data());
    store_element(bytes + bgzf_header.size(), 2, 0, block.size() - 1);
    store_element(bytes + end, 4, 0, crc32_z(0, in, text.size()));
    store_element(bytes + end, 4, 1, text.size());
    return block;
}

class BgzfCompressor final : public Codec {
public:
    bool run(std::string_view& in, std::span<char>& out, bool last) override {
        if (unsent_.empty() && !ended_) {
            const std::string_view more = in.substr(0, batch_text - text_.size());
            text_ += more;
            in.remove_prefix(more.size());
            ended_ = last && in.empty();
            if (ended_ || text_.size() == batch_text) {
                compress_batch();
            }
        }
        const std::size_t sent = unsent_.copy(out.data(), out.size());
        unsent_.remove_prefix(sent);
        out = out.subspan(sent);
        return ended_ && unsent_.empty();
    }

    [[nodiscard]] std::uint64_t memory() const override { return 4 * batch_text; }

private:
    static constexpr std::size_t batch_text = 16 * bgzf_block_text;

    void compress_batch() {
        std::vector<std::string> blocks(ceil_div(text_.size(), bgzf_block_text));
        parallel_chunks(text_.size(), bgzf_block_text, [&](std::uint64_t begin, std::uint64_t end) {
            blocks[begin / bgzf_block_text] = bgzf_block(std::string_view{text_}.substr(begin, end - begin));
        });
        text_.clear();
        packed_.clear();
        for (const std::string& block : blocks) {
            packed_ += block;
        }
        packed_ += ended_ ? bgzf_block("") : "";
        unsent_ = packed_;
    }

    std::string text_, packed_;
    std::string_view unsent_;  ///< Of `packed_`.
    bool ended_ = false;
};

}  // namespace

// The time and the system, in bytes 4 to 9, may be any.
bool is_bgzf(std::string_view start) {
    return start.size() >= bgzf_signature_size && start.starts_with(bgzf_header.substr(0, 4)) &&
           start.substr(10).starts_with(bgzf_header.substr(10));
}

std::unique_ptr<Codec> make_bgzf_compressor() {
    return std::make_unique<BgzfCompressor>();
}

}  // namespace clsort
