// gzip, BGZF and zstd, through zlib and libzstd.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace clsort {

enum class Compression : std::uint8_t { none, gzip, bgzf, zstd };

Compression compression_of_bytes(std::string_view start);
Compression compression_of_name(std::string_view path);
/// Whether a file whose name says that it is compressed has ended before its first bytes could say so too.
bool is_cut_within_signature(std::string_view start, Compression named);
const char* name_of(Compression compression);

/// A stream that is being compressed or expanded.
class Codec {
public:
    virtual ~Codec() = default;

    /// Takes what it can from the front of `in`, and fills what it can of the front of `out`. `last` says that no more
    /// input follows. Returns whether what it has put out so far is a whole stream. Throws if the input is damaged.
    virtual bool run(std::string_view& in, std::span<char>& out, bool last) = 0;

    /// The memory that it may take. An expander knows that once it has put something out.
    [[nodiscard]] virtual std::uint64_t memory() const = 0;
};

/// Null for none. One that `expands` reads any number of streams, one after another.
std::unique_ptr<Codec> make_codec(Compression compression, bool expands);

/// The bytes that tell whether a gzip member is a block of BGZF.
inline constexpr std::size_t bgzf_signature_size = 16;

}  // namespace clsort
