#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "host/column.hpp"

namespace clsort {

/// The stable order of keys that are mostly in order already. Long stretches that rise or strictly fall are its runs,
/// and the few keys outside those are sorted into one more. It notes the pieces that a merge takes from each in turn.
class Merger {
public:
    /// The positions in each block of the order but the last.
    static constexpr std::uint32_t order_block = 512;

    /// About the nanoseconds that one thread takes for each key in a sort of pairs.
    static constexpr double cost_of_pairs = 12;

    /// Nothing if a sort of that cost would be quicker. A glance at a few keys mostly shows that. The count must exceed
    /// 128.
    static std::optional<Merger> of(const KeyColumn& column, std::uint64_t count, unsigned threads,
                                    double rival_cost = cost_of_pairs);

    [[nodiscard]] bool moves_nothing() const { return runs_.size() == 1 && runs_.front().way == Way::rising; }

    /// Gives visit(place, positions) each block of the order, on all the threads. The column has the same keys as
    /// before. It allocates nothing.
    void for_blocks(const KeyColumn& column,
                    FunctionRef<void(std::uint64_t, std::span<const std::uint32_t>)> visit) const;

private:
    enum class Way : std::uint8_t { rising, falling, listed };

    struct Run {
        std::uint32_t first;  ///< The position of its least key, or if it is listed, an index of `strays_`.
        std::uint32_t size;
        Way way;

        [[nodiscard]] Run after(std::uint32_t taken) const {
            return {way == Way::falling ? first - taken : first + taken, size - taken, way};
        }
    };

    struct Piece {
        Run run;
        std::uint32_t place;
    };

    Merger(std::uint64_t count, unsigned threads) : count_{count}, threads_{threads} {}

    [[nodiscard]] std::uint32_t position(Run run, std::uint32_t index) const;
    void list_positions(Run run, std::uint32_t* positions) const;

    bool find_runs(std::span<const std::uint64_t> falls);
    /// Two runs, or one with all the strays before it or after.
    [[nodiscard]] bool has_two_parts() const;
    void sort_strays(const KeyColumn& column);
    template <class Reader>
    bool find_pieces(const std::byte* keys, Reader read, double most_pieces);
    template <class Reader>
    void split_two_runs(const std::byte* keys, Reader read);
    template <class Word>
    void merge_block(const KeyColumn& column, std::uint64_t block, std::uint32_t* positions) const;

    std::uint64_t count_;
    unsigned threads_;
    std::vector<Run> runs_;
    std::vector<std::uint32_t> strays_;
    std::vector<Piece> pieces_;
    /// In place of pieces, for two runs that take turns often: the keys of the first run before each block.
    std::vector<std::uint32_t> splits_;
};

}  // namespace clsort
