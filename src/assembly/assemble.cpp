#include <algorithm>

#include "assembly/assembly.h"
#include "assembly/numbers.h"
#include "assembly/syntax.h"
#include "support/symbol.h"

namespace sheen::assembly {
namespace {

using spv::Kind;

struct Word {
    std::string_view text;  ///< Empty at the end of the file. A string keeps its quotes.
    SourceLoc loc;
};

/// Line ends mean nothing, but for ending a comment.
std::vector<Word> split_into_words(const SourceFile& file) {
    constexpr std::string_view separators = "; \t\r\n\f\v";
    const std::string_view text = file.text;
    std::vector<Word> words;
    for (size_t at = 0; at < text.size();) {
        const size_t start = at;
        if (text[at] == ';') {
            at = text.find_first_of("\r\n", at);
        } else if (separators.find(text[at]) != std::string_view::npos) {
            ++at;
        } else {
            if (text[at] == '"') {
                for (++at; at < text.size() && text[at] != '"';) {
                    at += text[at] == '\\' ? 2 : 1;
                }
            }
            at = text.find_first_of(separators, at);
            words.push_back({text.substr(start, at - start), file.loc_at(start)});
        }
    }
    words.resize(words.size() + 2, {.loc = file.loc_at(text.size())});
    return words;
}

std::optional<std::string> without_quotes(std::string_view word) {
    std::string text;
    for (size_t at = 1; word.starts_with('"') && at < word.size(); ++at) {
        if (word[at] == '"') {
            return at + 1 == word.size() ? std::optional(text) : std::nullopt;
        }
        at += word[at] == '\\' && at + 1 < word.size() ? 1 : 0;
        text += word[at];
    }
    return std::nullopt;
}

std::optional<uint32_t> value_of_enumerant(Kind kind, std::string_view text) {
    uint32_t value = 0;
    for (const bool is_mask = info(kind).category == spv::Category::BitEnum;;) {
        const std::string_view name = is_mask ? text.substr(0, text.find('|')) : text;
        const spv::Enumerant* row = spv::find(kind, name);
        if (row == nullptr) {
            return std::nullopt;
        }
        value |= row->value;
        if (name.size() == text.size()) {
            return value;
        }
        text.remove_prefix(name.size() + 1);
    }
}

class Assembler {
public:
    Assembler(const SourceFile& file, Diagnostics& diagnostics)
        : words_(split_into_words(file)), diagnostics_(diagnostics) {}

    std::vector<uint32_t> run(uint8_t spirv_minor) {
        std::vector<uint32_t> module(spv::header_words);
        while (!peek().empty() && !diagnostics_.has_errors()) {
            read_instruction();
            module.insert(module.end(), instruction_.begin(), instruction_.end());
        }
        std::ranges::copy(spv::module_header(spirv_minor, ids_.size()), module.begin());
        return module;
    }

private:
    std::string_view peek(size_t ahead = 0) const { return words_[next_ + ahead].text; }
    const Word& take() { return words_[peek().empty() ? next_ : next_++]; }

    bool is_at_instruction() const {
        const std::string_view word = peek();
        return word.empty() || peek(1) == "=" ||
               (word.size() > 2 && word.starts_with("Op") && word[2] >= 'A' && word[2] <= 'Z');
    }

    void reject(const Word& word, std::string_view expected) {
        if (!diagnostics_.has_errors()) {
            diagnostics_.error(word.loc, "expected {}, but found '{}'", expected, word.text);
        }
    }

    void read_instruction() {
        const Word* result = peek(1) == "=" ? &take() : nullptr;
        next_ += result != nullptr ? 1 : 0;
        const Word& name = take();
        const spv::Enumerant* opcode = name.text.starts_with("Op") ? spv::find(Kind::Op, name.text.substr(2)) : nullptr;
        if (opcode == nullptr) {
            return reject(name, "an opcode");
        }

        instruction_ = {0};
        syntax_.begin(*opcode);
        read_operands(name, result);
        if (instruction_.size() > spv::limits::instruction_words) {
            diagnostics_.error(name.loc, "SPIR-V allows at most {} words in an instruction",
                               spv::limits::instruction_words);
        }
        instruction_[0] = static_cast<uint32_t>(instruction_.size()) << 16 | opcode->value;
        if (!diagnostics_.has_errors()) {
            syntax_.end(instruction_);
        }
    }

    void read_operands(const Word& name, const Word* result) {
        while (!diagnostics_.has_errors() && !(is_at_instruction() && syntax_.is_complete())) {
            const std::optional<Kind> kind = syntax_.take();
            if (kind == Kind::IdResult && result == nullptr) {
                diagnostics_.error(name.loc, "{} needs a result, as in '%name = {}'", name.text, name.text);
            } else if (kind == Kind::IdResult) {
                append_id(*std::exchange(result, nullptr));
            } else if (is_at_instruction()) {
                diagnostics_.error(name.loc, "{} has too few operands", name.text);
            } else if (peek().starts_with('!') && (!kind || info(*kind).category != spv::Category::Id)) {
                const Word& raw = take();
                append_number({raw.text.substr(1), raw.loc}, ir::Scalar::U32);
            } else if (kind) {
                append_operand(*kind, take());
            } else {
                reject(take(), "the next instruction");
            }
        }
        if (result != nullptr && !diagnostics_.has_errors()) {
            diagnostics_.error(result->loc, "{} has no result", name.text);
        }
    }

    void append_operand(Kind kind, const Word& word) {
        if (info(kind).category == spv::Category::Id) {
            append_id(word);
        } else if (kind == Kind::LiteralString) {
            const std::optional<std::string> text = without_quotes(word.text);
            text ? spv::append_string(instruction_, *text) : reject(word, "a string");
        } else if (kind == Kind::LiteralInteger || kind == Kind::LiteralFloat) {
            append_number(word, kind == Kind::LiteralFloat ? ir::Scalar::F32 : ir::Scalar::U32);
        } else if (kind == Kind::LiteralContextDependentNumber) {
            const std::optional<ir::Scalar> scalar = syntax_.number_type(instruction_);
            scalar ? append_number(word, *scalar) : reject(word, "a numeric type before a number");
        } else if (kind == Kind::LiteralExtInstInteger) {
            const std::optional<Kind> set = syntax_.instruction_set(instruction_);
            const bool is_named = set && !parse_number(ir::Scalar::U32, word.text);
            is_named ? append_enumerant(word, *set) : append_number(word, ir::Scalar::U32);
        } else {
            append_enumerant(word, kind == Kind::LiteralSpecConstantOpInteger ? Kind::Op : kind);
            syntax_.note(kind, instruction_.back());
        }
    }

    void append_id(const Word& word) {
        if (word.text.size() < 2 || word.text[0] != '%') {
            reject(word, "an id, such as %name");
        }
        instruction_.push_back(ids_.intern(word.text).index());
    }

    void append_enumerant(const Word& word, Kind kind) {
        const std::optional<uint32_t> value = value_of_enumerant(kind, word.text);
        if (!value) {
            reject(word, format_text("a name of the kind {}", info(kind).name));
        }
        instruction_.push_back(value.value_or(0));
    }

    void append_number(const Word& word, ir::Scalar scalar) {
        const std::optional<uint64_t> bits = parse_number(scalar, word.text);
        if (!bits) {
            reject(word, format_text("a number of type {}", info(scalar).name));
        }
        ir::append_words(instruction_, scalar, bits.value_or(0));
    }

    std::vector<Word> words_;
    size_t next_ = 0;
    Diagnostics& diagnostics_;
    Syntax syntax_;
    SymbolTable ids_;
    std::vector<uint32_t> instruction_;
};

}  // namespace

std::vector<uint32_t> assemble(const SourceFile& file, uint8_t spirv_minor, Diagnostics& diagnostics) {
    return Assembler(file, diagnostics).run(spirv_minor);
}

}  // namespace sheen::assembly
