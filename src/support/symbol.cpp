#include "support/symbol.h"

namespace sheen {

Symbol SymbolTable::intern(std::string_view text) {
    return intern(text, Life::Brief);
}

Symbol SymbolTable::find(std::string_view text) const {
    const Spelling spelling(text);
    return find(spelling, spelling.hash());
}

void SymbolTable::expect(uint32_t count) {
    if (size() == 1) {
        spellings_.reserve(count);
        index_ = InternTable<Symbol>(count);
    }
}

Symbol SymbolTable::add(std::string_view text, Life life, uint32_t hash) {
    const Symbol symbol(size());
    spellings_.emplace_back(life == Life::Lasting ? text : arena_.copy_text(text));
    index_.insert(hash, symbol);
    return symbol;
}

}  // namespace sheen
