// Interned spellings, so that names compare and index as integers.
#pragma once

#include <string_view>

#include "support/arena.h"
#include "support/hash.h"
#include "support/id.h"

namespace sheen {

using Symbol = Id<struct SymbolTag>;

class SymbolTable {
public:
    /// The symbol spelt `text`, which is copied if it is new.
    Symbol intern(std::string_view text) {
        return index_.intern(
            hash_text(text), [&](Symbol symbol) { return spellings_[symbol] == text; },
            [&] { return spellings_.add(arena_.copy_text(text)); });
    }

    /// None if it has not been interned.
    Symbol find(std::string_view text) const {
        return index_.find(hash_text(text), [&](Symbol symbol) { return spellings_[symbol] == text; });
    }

    /// The spelling of a symbol; empty for none.
    std::string_view operator[](Symbol symbol) const { return spellings_[symbol]; }

    uint32_t size() const { return spellings_.size(); }

private:
    Arena arena_;
    IdTable<Symbol, std::string_view> spellings_;
    InternTable<Symbol> index_;
};

}  // namespace sheen
