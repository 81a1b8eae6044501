// Text keys, and rows in runs on disk.
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "helpers/files.hpp"
#include "helpers/plain_order.hpp"
#include "helpers/rig.hpp"

namespace clsort::test {
namespace {

TEST(TextKeys, LinesSortByTheirBytes) {
    EXPECT_EQ(sort_text("pear\nNA\n\xC3\xA9\nZoo\n\"q\"\n apple\ninfinity\n12 Monkeys\ntotal").text,
              " apple\n\"q\"\n12 Monkeys\nNA\nZoo\ninfinity\npear\ntotal\n\xC3\xA9\n");
    EXPECT_EQ(sort_text("10\n9\nX\n", {.columns = {":natural"}}).text, "9\n10\nX\n");
    EXPECT_EQ(sort_text("10\n9\n", {.columns = {":text:desc"}}).text, "9\n10\n");
    EXPECT_EQ(sort_text("\u00E9b\n\u00C9c\n\u00C9a\n", {.columns = {":nocase"}}).order, (Bits{2, 0, 1}));
}

TEST(TextKeys, CellsLoseTheirQuotesAndEmptyOnesGoLast) {
    const std::string text = "k,n\n\"b\"\"\",1\n,2\nb\"!,3\nNone,4\n\"a,z\",5\n";
    EXPECT_EQ(sort_text(text, {true, {}, {"k"}}).order, (Bits{3, 4, 0, 2, 1}));
    EXPECT_EQ(sort_text(text, {true, {}, {"k"}}, {true}).order, (Bits{2, 0, 4, 3, 1}));
}

TEST(TextKeys, AFewWordsAmongNumbersStop) {
    const auto stop = [](std::string_view text) { return error_from([&] { sort_text(text, {true, {}, {"k"}}); }); };
    EXPECT_TRUE(contains(stop("k,n\n2,1\n10,1\nX,1\n"), "line 4: 'X' is not a number"));
    EXPECT_TRUE(contains(stop("k,n\n2,1\n10,1\nX,1\n"), "-c 'k:text' sorts"));
}

TEST(TextKeys, ReversingLeavesAColumnThatNamesItsDirection) {
    const std::string text = "a,b\nx,1\nx,2\ny,1\n";
    EXPECT_EQ(sort_text(text, {true, {}, {"a", "b:asc"}}, {true}).order, (Bits{2, 0, 1}));
    EXPECT_EQ(sort_text(text, {true, {}, {"a", "b:desc"}}).order, (Bits{1, 0, 2}));
}

/// Words of few letters after long common starts, so that every round of the sort leaves ties.
std::vector<std::string> random_words(std::mt19937& random, std::size_t count, bool any_bytes = true) {
    const std::array<std::string, 4> starts{"", "k", "https://example.org/", std::string(300, 'p')};
    const std::string letters{any_bytes ? "aB0b19\0\xFF" : "aB0b19\0\x7F", 2 + random() % 7};
    const std::size_t longest = 1 + random() % 24;
    std::vector<std::string> words(count);
    for (std::string& word : words) {
        word = "w" + starts.at(random() % starts.size());
        std::generate_n(std::back_inserter(word), random() % longest,
                        [&] { return letters[random() % letters.size()]; });
    }
    return words;
}

TEST(TextKeys, RandomTablesEqualAPlainStableSort) {
    for (unsigned seed = 0; seed < 48; ++seed) {
        std::mt19937 random{seed};
        const bool nocase = (seed & 1) != 0;
        const std::vector<std::string> words = random_words(random, seed % 3 == 0 ? 12000 : 300, !nocase);
        const bool natural = (seed & 2) != 0;
        const bool descending = (seed & 4) != 0;
        const SortOptions wanted{false, false, seed % 5 == 0 ? 100U : ~0U, (seed & 8) != 0};
        std::string text = "word,n\n";
        for (std::size_t row = 0; row < words.size(); ++row) {
            text += fmt::format("{},{}\n", words[row], row % 3);
        }
        const auto compare = [&](std::uint64_t a, std::uint64_t b) -> std::weak_ordering {
            const auto by_word = compare_plainly(words[descending ? b : a], words[descending ? a : b], nocase, natural);
            return std::is_neq(by_word) ? by_word : b % 3 <=> a % 3;
        };
        Bits expected(words.size());
        std::iota(expected.begin(), expected.end(), 0);
        std::ranges::stable_sort(expected, [&](auto a, auto b) { return std::is_lt(compare(a, b)); });
        const auto repeats = [&](auto a, auto b) { return wanted.unique && std::is_eq(compare(a, b)); };
        expected.erase(std::unique(expected.begin(), expected.end(), repeats), expected.end());
        expected.resize(std::min(expected.size(), wanted.top));

        const TableOptions options{
            true,
            {},
            {fmt::format("word{}{}{}", nocase ? ":nocase" : "", natural ? ":natural" : "", descending ? ":desc" : ""),
             "n:desc"}};
        const SortedText at_once = sort_text(text, options, wanted);
        const SortedText in_runs = sort_text(text, options, wanted, 20 * words.size());
        EXPECT_TRUE(at_once.order == expected) << seed;
        EXPECT_GT(in_runs.runs, 3);
        EXPECT_TRUE(in_runs.order == expected && in_runs.text == at_once.text) << seed;
    }
}

/// Counts the keys that it sorts.
struct CountingSorter final : KeySorter {
    void sort(const KeyRange& range, Words values) override {
        keys += range.count;
        plain.sort(range, values);
    }
    void find_order(const KeyRange& range, HostArray& order) override {
        keys += range.count;
        plain.find_order(range, order);
    }

    PlainSorter plain;
    std::uint64_t keys = 0;
};

TEST(TextKeys, RowsThatLeaveALongPrefixOneByOneTakeFewRounds) {
    constexpr std::size_t prefix = 1000;
    std::mt19937 random{1};
    std::vector<std::string> lines(10 * prefix, std::string(prefix, 'm'));
    for (std::size_t row = 0; row < lines.size(); ++row) {
        lines[row] += random_words(random, 1).front();
        if (row % 5 == 0) {
            lines[row][row / 10] = row % 10 == 0 ? 'a' : 'z';
        } else if (row % 25 == 1) {
            lines[row].resize(row / 10 + 1);
        }
    }
    const auto joined = [&] { return fmt::format("{}\n", fmt::join(lines, "\n")); };
    const std::string text = joined();
    std::ranges::sort(lines);
    for (const bool descending : {false, true}) {
        CountingSorter sorter;
        EXPECT_TRUE(sort_text_with(sorter, text, {}, {descending}).text == joined());
        // Seven bytes a round would take over a hundred, for each of two sorts.
        EXPECT_LT(sorter.keys, 30 * lines.size());
        std::ranges::reverse(lines);
    }
}

TEST(Runs, ALateCellSettlesHowEarlierRunsAreRead) {
    const auto in_runs = [](const std::string& usual, const std::string& late) {
        std::string text = "k;x\n";
        for (int i = 0; i < 300; ++i) {
            text += fmt::format(fmt::runtime(usual), 1 + i * 7 % 9, 1 + i % 11) + (i == 9 ? ";1\n# aside\n" : ";1\n");
        }
        text += late + ";1\nTotal;301\n";
        const SortedText result = sort_text(text, {true, {}, {"k"}}, {}, 3000);
        EXPECT_GT(result.runs, 3);
        EXPECT_EQ(result.text, sort_text(text, {true, {}, {"k"}}).text);
        return result.order.front();
    };
    EXPECT_EQ(in_runs("{}.{:03}", "999,5"), 300);
    EXPECT_EQ(in_runs("{}{}", "-99999999999999999999"), 300);
    EXPECT_EQ(in_runs("{}/{}/2020", "1/13/2019"), 300);
    EXPECT_TRUE(contains(error_from([&] { in_runs("{}{}", "oops"); }), "line 303: 'oops'"));
}

}  // namespace
}  // namespace clsort::test
