// BGZF, the gzip of bgzip and tabix: members of up to 64 KiB that each state their size, and an empty one at the end.
#pragma once

#include "files/io/compression.hpp"

namespace clsort {

/// The bytes that tell whether a gzip member is a block of BGZF.
inline constexpr std::size_t bgzf_signature_size = 16;

bool is_bgzf(std::string_view start);
std::unique_ptr<Codec> make_bgzf_compressor();

}  // namespace clsort
