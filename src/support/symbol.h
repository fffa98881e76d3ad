// Interned spellings, so that names compare and index as integers.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "support/arena.h"
#include "support/hash.h"
#include "support/id.h"

namespace sheen {

using Symbol = Id<struct SymbolTag>;

class SymbolTable {
public:
    /// Whether a text outlives the table, and so need not be copied.
    enum class Life : uint8_t { Brief, Lasting };

    /// The symbol spelt `text`, which is copied if it is new.
    Symbol intern(std::string_view text);

    /// A lexer calls this for every word.
    SHEEN_ALWAYS_INLINE Symbol intern(std::string_view text, Life life) {
        const Spelling spelling(text);
        const uint32_t hash = spelling.hash();
        const Symbol known = find(spelling, hash);
        return known ? known : add(text, life, hash);
    }

    /// None if it has not been interned.
    Symbol find(std::string_view text) const;

    /// The spelling of a symbol; empty for none.
    std::string_view operator[](Symbol symbol) const { return spellings_[symbol.index()].text; }

    uint32_t size() const { return static_cast<uint32_t>(spellings_.size()); }

    /// Makes room in a table that is still empty.
    void expect(uint32_t count);

private:
    /// Most are so short that two words hold all their letters, and comparing those is quicker than comparing text.
    struct Spelling {
        static constexpr size_t longest_in_words = 16;

        std::string_view text;
        uint64_t head = 0;
        uint64_t tail = 0;  ///< It may overlap the head.

        SHEEN_ALWAYS_INLINE explicit Spelling(std::string_view letters) : text(letters) {
            const size_t size = text.size();
            if (size >= 8) {
                std::memcpy(&head, text.data(), 8);
                std::memcpy(&tail, text.data() + size - 8, 8);
            } else if (size >= 4) {
                head = four_at(text.data());
                tail = four_at(text.data() + size - 4);
            } else if (size > 0) {
                head = static_cast<uint8_t>(text[0]) | static_cast<uint8_t>(text[size / 2]) << 8;
                tail = static_cast<uint8_t>(text[size - 1]);
            }
        }

        SHEEN_ALWAYS_INLINE uint32_t hash() const {
            return text.size() <= longest_in_words ? Hasher().add(head).add(tail).finish() : hash_text(text);
        }

        SHEEN_ALWAYS_INLINE bool operator==(const Spelling& other) const {
            return head == other.head && tail == other.tail && text.size() == other.text.size() &&
                   (text.size() <= longest_in_words || text == other.text);
        }
    };

    SHEEN_ALWAYS_INLINE Symbol find(const Spelling& spelling, uint32_t hash) const {
        return index_.find(hash, [&](Symbol symbol) { return spellings_[symbol.index()] == spelling; });
    }

    Symbol add(std::string_view text, Life life, uint32_t hash);

    Arena arena_;
    std::vector<Spelling> spellings_ = {Spelling({})};
    InternTable<Symbol> index_;
};

}  // namespace sheen
