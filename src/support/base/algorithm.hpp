#pragma once

#include <array>
#include <string_view>

namespace clsort {

enum class Algorithm {
    automatic,
    bitonic,
    bitonic_scalar,
    bitonic_fused,
    odd_even,
    odd_even_naive,
    odd_even_half,
    radix,
    radix_cpu,
    radix_plain,
    host_bitonic,
    host_odd_even,
    host,
};

struct AlgorithmInfo {
    Algorithm id;
    std::string_view name;
    bool stable = false;  ///< Can carry values and indices.
    bool quadratic = false;
    bool on_host = false;  ///< Needs no OpenCL.
};

/// In the order of the enumeration.
inline constexpr std::array<AlgorithmInfo, 13> algorithms{{
    {Algorithm::automatic, "auto", true},
    {Algorithm::bitonic, "bitonic"},
    {Algorithm::bitonic_scalar, "bitonic-scalar"},
    {Algorithm::bitonic_fused, "bitonic-fused"},
    {Algorithm::odd_even, "odd-even", false, true},
    {Algorithm::odd_even_naive, "odd-even-naive", false, true},
    {Algorithm::odd_even_half, "odd-even-half", false, true},
    {Algorithm::radix, "radix", true},
    {Algorithm::radix_cpu, "radix-cpu", true},
    {Algorithm::radix_plain, "radix-plain"},
    {Algorithm::host_bitonic, "host-bitonic", false, false, true},
    {Algorithm::host_odd_even, "host-odd-even", false, true, true},
    {Algorithm::host, "host", true, false, true},
}};

constexpr const AlgorithmInfo& info(Algorithm algorithm) {
    return algorithms[static_cast<std::size_t>(algorithm)];
}

/// Whether it runs BitonicSort.cl or OddEvenSort.cl.
constexpr bool is_classic(Algorithm algorithm) {
    return algorithm == Algorithm::bitonic || algorithm == Algorithm::bitonic_scalar ||
           (info(algorithm).quadratic && !info(algorithm).on_host);
}

/// Whether its kernels are plain sorts of int, written to be read.
constexpr bool sorts_ints(Algorithm algorithm) {
    return is_classic(algorithm) || algorithm == Algorithm::radix_plain;
}

constexpr bool is_network(const AlgorithmInfo& algorithm) {
    return !algorithm.stable && algorithm.id != Algorithm::radix_plain;
}

}  // namespace clsort
