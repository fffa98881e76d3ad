#include "front/common/lexed_files.h"

#include <optional>

#include "front/common/preprocessor/lexed_text.h"

namespace sheen::front {

std::shared_ptr<const pp::LexedText> LexedFiles::find(std::string_view text) {
    using Lexed = std::shared_ptr<const pp::LexedText>;

    // Every byte might be a token, or every other one a new symbol.
    constexpr size_t most_growth = 64;
    if (text.size() > most_bytes_ / most_growth) {
        return nullptr;
    }

    const uint32_t hash = hash_text(text);
    const std::optional<Lexed> known = store_.use([&](const Store& store) {
        const auto found = store.by_hash.find(hash);
        return found != store.by_hash.end() ? std::optional(found->second) : std::nullopt;
    });
    if (known && *known != nullptr && (*known)->text() == text) {
        return *known;
    }

    Lexed lexed = known ? std::make_shared<const pp::LexedText>(text) : nullptr;
    keep(hash, lexed);
    return lexed;
}

size_t LexedFiles::size_in_memory() {
    return store_.use([](const Store& store) { return store.bytes; });
}

/// One that is replaced still counts, which only brings the forgetting nearer.
void LexedFiles::keep(uint32_t hash, std::shared_ptr<const pp::LexedText> lexed) {
    constexpr size_t bytes_of_an_entry = 64;
    const size_t bytes = bytes_of_an_entry + (lexed != nullptr ? lexed->size_in_memory() : 0);
    store_.use([&](Store& store) {
        if (store.bytes + bytes > most_bytes_) {
            store = {};
        }
        store.by_hash[hash] = std::move(lexed);
        store.bytes += bytes;
    });
}

}  // namespace sheen::front
