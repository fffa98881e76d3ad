// Reads the parts of a line of the text form: types, constants, operands and decorations.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "ir/module.h"
#include "ir/operand_kinds.h"
#include "ir/text/tokens.h"

namespace sheen::ir::text {

/// What each spelling stands for, sigil and all.
struct Names {
    std::unordered_map<std::string_view, TypeId> structs;
    std::unordered_map<std::string_view, ValueId> globals;
    std::unordered_map<std::string_view, ValueId> locals;  ///< With the labels of the constructs that are open.
};

/// After an error, every function gives something harmless.
class TermReader {
public:
    TermReader(Tokens& tokens, Module& module, const Names& names) : tokens_(tokens), module_(module), names_(names) {}

    uint32_t word();

    /// A name or a number; for a mask, several of them with `|` between.
    uint32_t enumerant(spv::Kind kind);

    template <spv::Enumeration Enum>
    Enum enumerant() {
        return static_cast<Enum>(enumerant(kind_of(Enum{})));
    }

    uint64_t number(Scalar scalar);
    Scalar scalar();
    TypeId type();
    ValueId value();

    /// The value that the next token names, which must be of that kind.
    ValueId named(TokenKind kind);

    /// With commas between them, and perhaps none at all.
    ValueList operands(OperandKinds kinds);

    Decoration decoration();

    /// Reads a list in square brackets, if there is one.
    template <typename ReadOne>
    void bracketed(ReadOne read_one) {
        if (tokens_.accept("[")) {
            do {
                read_one();
            } while (tokens_.accept(","));
            tokens_.expect("]");
        }
    }

private:
    bool at_operand() const;
    ValueId operand(OperandKinds& kinds);
    ValueId bare_number();
    ValueId constant_of(TypeId type);
    TypeId type_with_arguments(const Token& keyword);
    TypeId matrix_type();
    TypeId array_type();
    TypeId image_type();
    uint32_t stride();

    /// Counts one more level of nesting, and fails if there are too many for the stack.
    void descend();

    Tokens& tokens_;
    Module& module_;
    const Names& names_;
    uint32_t depth_ = 0;
};

}  // namespace sheen::ir::text
