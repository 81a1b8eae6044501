#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "engine/engine.hpp"
#include "engine/pieces/backup.hpp"

namespace clsort {

/// Host data that the device can sort at once.
struct Piece {
    Request request;
    Operands<HostParts> from;  ///< What is uploaded: each array's parts, end to end.
    HostPointers to;           ///< Where the results go; null for one that is not wanted.
    HostPointers source{};     ///< The arrays of `from`, if each is in one part.
    HostArray offsets{};       ///< Memory that `from` may refer to.
};

/// A piece whose arrays are each in one part.
Piece piece_of(const Request& request, const HostPointers& from, const HostPointers& to);

/// Takes host data to the device, has it sorted, and brings it back. Its calls return when the results are there.
/// If one throws, each array that it sorts in place holds its input, or a piece of it the result.
class HostTransfer {
public:
    explicit HostTransfer(Engine& engine) : engine_{engine} {}

    /// `scratch` is what the sort needs. A device that can work on host memory does so.
    void carry(const Request& request, const Method& method, const HostPointers& data, std::uint64_t scratch);

    /// Sorts piece(0) .. piece(count - 1), none with an array larger than `largest` has, and none needing more than
    /// `scratch`. Two are under way at a time, so that one's upload overlaps the other's sort and download.
    void carry_pieces(const Request& largest, const Method& method, std::uint64_t scratch, std::uint64_t count,
                      const std::function<Piece(std::uint64_t)>& piece);

    /// Frees the host memory that is kept between sorts, if it is more than this.
    void trim(std::uint64_t most_bytes);

    static constexpr unsigned lanes = 2;

private:
    std::vector<OwnedData> stage(const Request& largest, const Method& method, std::uint64_t scratch, unsigned copies);

    Engine& engine_;
    std::vector<std::unique_ptr<Memory>> lanes_;  ///< Each has a queue of its own.
    std::array<Backup, lanes> backups_;
    HostData inputs_;  ///< For a device that works in host memory.
};

}  // namespace clsort
