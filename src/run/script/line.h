// Reads the words and numbers of one line of a script.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/scalar.h"
#include "support/diagnostics.h"

namespace sheen::run::script {

template <typename T>
struct Named {
    std::string_view name;
    T value;
};

/// Blanks, commas, semicolons and parentheses only part words, and `#` ends the line. The first fault is reported;
/// after it, all reading gives zeros, so a caller need not check at each step.
class Line {
public:
    /// `text` is a part of the file's.
    Line(const SourceFile& file, std::string_view text, Diagnostics& diagnostics);

    bool at_end() const { return rest_.empty(); }
    bool has_failed() const { return has_failed_; }

    /// Of the next word.
    SourceLoc loc() const { return loc_of(rest_); }
    SourceLoc loc_of(std::string_view part) const { return file_.loc_at(part.data() - file_.text.data()); }

    std::string_view peek() const;

    /// Takes the words of `phrase` if they all come next.
    bool take(std::string_view phrase);
    void expect(std::string_view phrase);

    std::string_view word(std::string_view what);

    /// The bits of a number of that type. A float in hexadecimal is its bit pattern.
    uint64_t bits(ir::Scalar scalar);
    float real();
    uint32_t natural(uint32_t lowest = 0, uint32_t highest = UINT32_MAX);

    template <typename T, size_t Count>
    T choose(const Named<T> (&choices)[Count], std::string_view what) {
        for (const Named<T>& choice : choices) {
            if (take(choice.name)) {
                return choice.value;
            }
        }
        fail_expecting(what);
        return choices[0].value;
    }

    void fail(SourceLoc where, std::string_view message);
    void fail_expecting(std::string_view what);

    /// For a slip that piglit lets pass, and that scripts written for it therefore have.
    void warn(std::string_view message);

    /// Warns of what is left.
    void finish();

private:
    void advance(size_t length);

    const SourceFile& file_;
    std::string_view rest_;
    Diagnostics& diagnostics_;
    bool has_failed_ = false;
};

/// Nothing unless all of `text` is decimal digits.
std::optional<uint32_t> natural_in(std::string_view text);

}  // namespace sheen::run::script
