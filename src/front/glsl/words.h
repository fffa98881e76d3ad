// Which identifiers are keywords. Each is looked up when it is first seen, so nothing is set up in advance.
#pragma once

#include "front/glsl/language.h"
#include "front/glsl/qualifiers.h"

namespace sheen::glsl {

enum class Keyword : uint8_t {
    None,
    Reserved,
    Type,
    Template,  ///< `Word::value` is the opcode of the type.
    SpirvType,
    Struct,
    True,
    False,

    // Qualifiers. For all but the last, `Word::value` says which.
    Storage,
    Qualifier,
    Memory,
    Precision,
    Spirv,
    Layout,

    DefaultPrecision,
    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Break,
    Continue,
    Return,
    Discard,
    Instruction,  ///< A statement that is one IR instruction, which `Word::value` gives.
};

struct Word {
    std::string_view name;
    Keyword keyword = Keyword::None;
    uint16_t value = 0;
    Availability availability = feature::always;

    /// Where it is not available, it is an ordinary identifier unless this says that it is reserved.
    Availability reservation{};

    const front::Type* type = nullptr;

    bool is_qualifier() const { return keyword >= Keyword::Storage && keyword <= Keyword::Layout; }
};

class Words {
public:
    Words(const Language& language, const SymbolTable& symbols, front::Types& types)
        : language_(language), symbols_(symbols), types_(types), meanings_(symbols.size()) {}

    /// What the identifier is at this point of the source.
    const Word& operator[](Symbol symbol) {
        const Meaning meaning = meanings_.get(symbol);
        return meaning.revision == language_.revision() ? *meaning.here : judge(symbol);
    }

    /// What it is wherever it is available.
    const Word& in_principle(Symbol symbol) {
        const Word*& known = meanings_[symbol].in_principle;
        return known != nullptr ? *known : *(known = look_up(symbols_[symbol]));
    }

private:
    struct Meaning {
        const Word* in_principle = nullptr;
        const Word* here = nullptr;
        uint32_t revision = 0;  ///< Of the language, for which `here` holds.
    };

    const Word& judge(Symbol symbol);
    const Word* look_up(std::string_view name);

    const Language& language_;
    const SymbolTable& symbols_;
    front::Types& types_;
    SideTable<Symbol, Meaning> meanings_;
    Arena arena_;
};

std::string_view spelling_of(Storage storage);

/// That of any one in the set.
std::string_view spelling_of(QualifierSet qualifiers);
std::string_view spelling_of(front::MemoryQualifiers qualifiers);

}  // namespace sheen::glsl
