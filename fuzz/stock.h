// The inputs of the corpus that sheen accepts, and the words in them.
//
// Coverage rewards every new way of being refused, so most of a corpus does not compile, and nor do its mutants.
// Invalid modules come from the rest.
#pragma once

#include <deque>
#include <map>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace sheen::fuzz {

using Random = std::minstd_rand;

class Stock {
public:
    struct Word {
        std::string_view text;
        std::string_view source;  ///< An input that uses it.
    };

    void note_accepted(std::string_view input) { accepted_.insert(hash_(input)); }

    /// Stocks an input of the corpus if it was accepted, and gives whether it was.
    bool offer(std::string_view input, bool is_text);

    bool empty() const { return inputs_.empty(); }
    std::string_view pick(Random& random) const { return inputs_[random() % inputs_.size()]; }

    /// A word that begins or ends like `tokens[index]`, or has stood between like neighbours. Null if there is none.
    const Word* pick_like(const std::vector<std::string_view>& tokens, size_t index, Random& random) const;

private:
    struct Family {
        std::set<std::string_view> known;
        std::vector<Word> words;
    };

    std::hash<std::string_view> hash_;
    std::unordered_set<size_t> accepted_;
    std::unordered_set<size_t> stocked_;
    std::deque<std::string> inputs_;
    std::map<std::string, Family> families_;
};

}  // namespace sheen::fuzz
