#include "front/hlsl/parse/body_keys.h"

#include <algorithm>

namespace sheen::hlsl {
namespace {

/// What is declared at `to` may change the meaning of the text from `from` on.
struct Reach {
    size_t from;
    size_t to;
};

/// For each name, the end of the first template that mentions it.
SideTable<Symbol, size_t> mentions_in_templates(std::span<const front::Token> tokens, const Templates& templates) {
    SideTable<Symbol, size_t> ends;
    for (const Template& pattern : templates.all()) {
        for (size_t position = pattern.position; position < pattern.end; ++position) {
            size_t& end = ends[tokens[position].symbol];
            end = end == 0 ? pattern.end : std::min(end, pattern.end);
        }
    }
    return ends;
}

/// In the order of `Reach::from`.
std::vector<Reach> find_reaches(std::span<const front::Token> tokens, const Unit& unit, const Templates& templates) {
    const SideTable<Symbol, size_t> mentions = mentions_in_templates(tokens, templates);
    std::vector<Reach> reaches = {{0, unit.latest_amendment}};
    for (const Routine& routine : unit.routines) {
        reaches.push_back({routine.position, routine.body_position});
        if (const size_t mention = mentions.get(routine.result.name); mention != 0 && routine.scope->is_namespace) {
            reaches.push_back({mention - 1, routine.position});
        }
    }
    std::ranges::sort(reaches, {}, &Reach::from);
    return reaches;
}

/// Symbols are numbered afresh in each compile, so it is their spellings that count.
std::vector<uint64_t> hashes_of_spellings(const SymbolTable& symbols) {
    std::vector<uint64_t> hashes;
    hashes.reserve(symbols.size());
    for (uint32_t index = 0; index < symbols.size(); ++index) {
        hashes.push_back(hasher_of_text(symbols[Symbol(index)]).finish_wide());
    }
    return hashes;
}

/// Hashes ever longer beginnings of a source.
class PrefixHasher {
public:
    PrefixHasher(uint64_t seed, const front::Preprocessed& source, const SymbolTable& symbols)
        : tokens_(source.tokens), directives_(source.directives), spellings_(hashes_of_spellings(symbols)) {
        hasher_.add(seed);
    }

    Hasher hash_up_to(size_t end) {
        Hasher hasher = hasher_;
        for (; !directives_.empty() && directives_.front().position < end; directives_ = directives_.subspan(1)) {
            hasher.add(directives_.front().position).add(directives_.front().tokens.size());
            for (const front::Token& token : directives_.front().tokens) {
                hasher.add(hash_of(token));
            }
        }
        for (size_t position = std::exchange(next_, end); position < end; ++position) {
            const front::Token& token = tokens_[position];
            hasher.add(hash_of(token));

            // A warning asks whether the body of an `if` is a `;` that stands close to it.
            if (token.kind == TokenKind::Semicolon && position > 0) {
                hasher.add(stands_close_to(tokens_[position - 1], token) ? 1 : 0);
            }
        }
        return hasher_ = hasher;
    }

private:
    /// Some warnings spare what a macro has made.
    uint64_t hash_of(const front::Token& token) const {
        const uint64_t is_from_macro = token.loc.index() / Expansions::first_loc;
        return spellings_[token.symbol.index()] + 2 * static_cast<uint64_t>(token.kind) + is_from_macro;
    }

    std::span<const front::Token> tokens_;
    std::span<const front::Directive> directives_;
    std::vector<uint64_t> spellings_;
    Hasher hasher_;
    size_t next_ = 0;
};

}  // namespace

std::vector<BodyKey> keys_for(std::span<Routine* const> routines, uint64_t setup, const front::Preprocessed& source,
                              std::span<const size_t> declaration_ends, const Unit& unit, const Templates& templates) {
    struct Prefix {
        size_t end;
        Hasher hash;
    };

    // Without namespaces, a call does not look into those of its arguments.
    PrefixHasher hasher(2 * setup + (unit.names.has_namespaces ? 1 : 0), source, unit.context.symbols);
    const std::vector<Reach> reaches = find_reaches(source.tokens, unit, templates);
    auto next_reach = reaches.begin();
    size_t furthest = 0;
    std::vector<Prefix> closed;  // Those into which nothing later reaches.
    for (const size_t end : declaration_ends) {
        for (; next_reach != reaches.end() && next_reach->from < end; ++next_reach) {
            furthest = std::max(furthest, next_reach->to);
        }
        const Hasher hash = hasher.hash_up_to(end);
        if (furthest < end || end == declaration_ends.back()) {
            closed.push_back({end, hash});
        }
    }

    std::vector<BodyKey> keys;
    for (const Routine* routine : routines) {
        Hasher hash = std::ranges::upper_bound(closed, routine->body_position, {}, &Prefix::end)->hash;
        keys.push_back(hash.add(routine->body_position).finish_wide());
    }
    return keys;
}

}  // namespace sheen::hlsl
