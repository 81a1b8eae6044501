#include "files/io/compression.hpp"

#define ZLIB_CONST
#include <fmt/ranges.h>
#include <zlib.h>
#include <zstd.h>

#include "base/arithmetic.hpp"
#include "base/host_array.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace clsort {
namespace {

class Gzip final : public Codec {
public:
    explicit Gzip(bool expands) : expands_{expands} {
        constexpr int gzip_window = 16 + MAX_WBITS;
        if ((expands ? inflateInit2(&stream_, gzip_window)
                     : deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window, 8, Z_DEFAULT_STRATEGY)) !=
            Z_OK) {
            throw std::bad_alloc{};
        }
        if (expands) {
            watch_header();
        }
    }
    Gzip(const Gzip&) = delete;
    Gzip& operator=(const Gzip&) = delete;
    ~Gzip() override { expands_ ? inflateEnd(&stream_) : deflateEnd(&stream_); }

    bool run(std::string_view& in, std::span<char>& out, bool last) override {
        if (ended_ && expands_) {
            // Tapes pad a file with zeros.
            in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
            if (in.empty()) {
                return !lacks_end_marker();
            }
            inflateReset(&stream_);
            watch_header();
        }
        constexpr std::size_t most = 1 << 30;
        stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
        stream_.next_out = reinterpret_cast<Bytef*>(out.data());
        const auto given = stream_.avail_in = static_cast<uInt>(std::min(in.size(), most));
        const auto room = stream_.avail_out = static_cast<uInt>(std::min(out.size(), most));
        const int status = expands_ ? inflate(&stream_, Z_NO_FLUSH) : deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
        if (status < Z_OK && status != Z_BUF_ERROR) {
            throw Failure{Fault::usage, "its gzip data is damaged: {}",
                          stream_.msg != nullptr ? stream_.msg : zError(status)};
        }
        in.remove_prefix(given - stream_.avail_in);
        out = out.subspan(room - stream_.avail_out);
        ended_ = status == Z_STREAM_END;
        return ended_ && !lacks_end_marker();
    }

    [[nodiscard]] std::uint64_t memory() const override { return 1 << 18; }

private:
    void watch_header() {
        extra_ = {};
        header_ = {};
        header_.extra = extra_.data();
        header_.extra_max = 2;
        inflateGetHeader(&stream_, &header_);
    }

    /// Whether the latest member is a block of BGZF, and not the empty one that ends such a file.
    [[nodiscard]] bool lacks_end_marker() const {
        return extra_[0] == 'B' && extra_[1] == 'C' && stream_.total_out > 0;
    }

    gz_header header_{};
    std::array<Bytef, 2> extra_{};
    bool expands_;
    bool ended_ = false;
    z_stream stream_{};
};

using namespace std::string_view_literals;

// BGZF, the gzip of bgzip and tabix: members of up to 64 KiB that each state their size, and an empty one at the end.

/// A gzip header whose one extra field, BC, has two bytes: the size of the block, less one.
constexpr std::string_view bgzf_header = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0"sv;
/// So many bytes fit a block even if they cannot be compressed.
constexpr std::size_t bgzf_block_text = 0xFF00;

std::string bgzf_block(std::string_view text) {
    // It is a gzip member with a header that is 8 bytes longer.
    std::string block(1 << 16, '\0');
    std::span<char> room = std::span{block}.subspan(8);
    Gzip{false}.run(text, room, true);
    block.replace(0, bgzf_header.size(), bgzf_header).resize(block.size() - room.size());
    store_element(reinterpret_cast<std::byte*>(block.data()) + bgzf_header.size(), 2, 0, block.size() - 1);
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
        unsent_ = packed_ = fmt::format("{}{}", fmt::join(blocks, ""), ended_ ? bgzf_block("") : "");
    }

    std::string text_, packed_;
    std::string_view unsent_;  ///< Of `packed_`.
    bool ended_ = false;
};

class Zstd final : public Codec {
public:
    explicit Zstd(bool expands)
        : expander_{expands ? ZSTD_createDCtx() : nullptr, ZSTD_freeDCtx},
          compressor_{expands ? nullptr : ZSTD_createCCtx(), ZSTD_freeCCtx} {
        if (compressor_) {
            ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
        } else if (expander_) {
            // As zstd --long writes.
            const int widest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
            ZSTD_DCtx_setParameter(expander_.get(), ZSTD_d_windowLogMax, widest);
        } else {
            throw std::bad_alloc{};
        }
    }

    bool run(std::string_view& in, std::span<char>& out, bool last) override {
        if (ended_ && in.empty()) {
            return true;
        }
        ZSTD_inBuffer from{in.data(), in.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t left =
            expander_ ? ZSTD_decompressStream(expander_.get(), &to, &from)
                      : ZSTD_compressStream2(compressor_.get(), &to, &from, last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(left) != 0) {
            throw Failure{Fault::usage, "its zstd data cannot be read: {}", ZSTD_getErrorName(left)};
        }
        in.remove_prefix(from.pos);
        out = out.subspan(to.pos);
        ended_ = left == 0 && (expander_ || last);
        return ended_;
    }

    [[nodiscard]] std::uint64_t memory() const override {
        return expander_ ? ZSTD_sizeof_DCtx(expander_.get()) : 4 << 20;
    }

private:
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> expander_;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> compressor_;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Codec> make_codec(Compression compression, bool expands) {
    switch (compression) {
        case Compression::gzip: return std::make_unique<Gzip>(expands);
        case Compression::bgzf:
            return expands ? std::unique_ptr<Codec>{std::make_unique<Gzip>(true)} : std::make_unique<BgzfCompressor>();
        case Compression::zstd: return std::make_unique<Zstd>(expands);
        default: return nullptr;
    }
}

Compression compression_of_bytes(std::string_view start) {
    // A zstd file may start with any of 16 frames that are to be skipped, as pzstd's does.
    const bool skippable = start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18";
    if (skippable || start.starts_with("\x28\xB5\x2F\xFD")) {
        return Compression::zstd;
    }
    // The time and the system, in bytes 4 to 9, may be any.
    if (start.size() >= bgzf_signature_size && start.starts_with(bgzf_header.substr(0, 4)) &&
        start.substr(10).starts_with(bgzf_header.substr(10))) {
        return Compression::bgzf;
    }
    return start.starts_with("\x1F\x8B\x08") ? Compression::gzip : Compression::none;
}

Compression compression_of_name(std::string_view path) {
    const std::string name = lower(path);
    if (name.ends_with(".zst") || name.ends_with(".zstd")) {
        return Compression::zstd;
    }
    if (name.ends_with(".bgz") || name.ends_with(".bgzf")) {
        return Compression::bgzf;
    }
    return name.ends_with(".gz") ? Compression::gzip : Compression::none;
}

bool is_cut_within_signature(std::string_view start, Compression named) {
    const std::string_view signature = named == Compression::zstd ? "\x28\xB5\x2F\xFD" : "\x1F\x8B\x08";
    return named != Compression::none && start.size() < signature.size() && signature.starts_with(start);
}

const char* name_of(Compression compression) {
    return std::array{"none", "gzip", "BGZF", "zstd"}[static_cast<std::size_t>(compression)];
}

}  // namespace clsort
