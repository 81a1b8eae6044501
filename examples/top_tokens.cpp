// Finds the 50 likeliest tokens in each row of a batch of logits, and each row's median, in host memory.
#include <clsort/clsort.hpp>
#include <cstdio>
#include <vector>

int main() try {
    constexpr unsigned batch = 8;
    constexpr unsigned vocabulary = 32000;
    constexpr unsigned k = 50;
    std::vector<float> logits(batch * vocabulary);
    for (unsigned i = 0; i < logits.size(); ++i) {
        logits[i] = static_cast<float>((i + i / vocabulary) * 7919 % vocabulary);
    }

    std::vector<float> best(batch * k);
    std::vector<int> tokens(batch * k);
    clsort::sort(clsort::top(logits, best, tokens),
                 {.descending = true, .row_length = vocabulary, .local_indices = true});
    std::printf("token %d has %g; in the next row, token %d\n", tokens[0], best[0], tokens[k]);
    // Prints: token 14321 has 31999; in the next row, token 14320

    const std::vector<double> median{0.5};
    std::vector<float> medians(batch);
    clsort::sort(clsort::at_ranks(logits, median, medians), {.row_length = vocabulary});
    std::printf("%g\n", medians[0]);
    // Prints: 15999
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
