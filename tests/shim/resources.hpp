// Stands in front of the calls by which a process gets memory and threads. It counts them, and fails them on request.
#pragma once

#include <cstddef>

namespace shim {

/// The call after the first `skip` fails, and if the shortage is `lasting`, so does every later one.
void starve(std::size_t skip, bool lasting);

/// Ends the shortage. Returns whether a call failed.
bool feed();

/// The bytes asked for since the last call.
std::size_t take_bytes_asked();

}  // namespace shim
