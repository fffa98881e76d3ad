// `#include`, and the stack of files that are being read.
#include "front/common/preprocessor/encoding.h"
#include "front/common/preprocessor/limits.h"
#include "front/common/preprocessor/reader.h"

namespace sheen::front::pp {

void Reader::read_include(SourceLoc hash) {
    const std::optional<std::string> header = read_header_name();
    if (!header) {
        if (!expander_.has_given_up()) {
            context_.diagnostics.error(hash, "expected \"NAME\" or <NAME> after '#include'");
        }
        stop();
        return;
    }

    std::string name = header->substr(1, header->size() - 2);
    std::ranges::replace(name, '\\', '/');
    IncludeResolver::Answer answer{.bytes = "includes are not available here"};
    if (resolver_ != nullptr) {
        answer =
            resolver_->resolve({name, header->starts_with('"'), file_names_[current_.name], includers_.size() + 1});
    }
    if (answer.name.empty()) {
        context_.diagnostics.error(hash, "cannot include '{}': {}", name, answer.bytes);
        stop();
        return;
    }

    const File known = files_.get(file_names_.intern(answer.name));
    if (known.is_once_only || (known.guard && macros_.find(known.guard) != nullptr)) {
        return;
    }
    if (includers_.size() == max_include_depth) {
        context_.diagnostics.error(hash, "includes are nested more than {} deep", max_include_depth);
        stop();
    } else if (context_.sources.file_count() > max_inclusions) {
        context_.diagnostics.error(hash, "files are included more than {} times", max_inclusions);
        stop();
    } else if (!enter_file(std::move(answer.name), std::move(answer.bytes), hash)) {
        stop();
    }
}

/// With its delimiters.
std::optional<std::string> Reader::read_header_name() {
    std::optional<std::string> header = lexer().take_header_name();
    if (header) {
        expect_line_end(lexer().next(), Keyword::Include);
    } else {
        const std::span<const Token> tokens = expand(read_line());
        const bool is_quoted = tokens.size() == 2 && tokens[0].kind == TokenKind::String;
        const bool is_angled =
            tokens[0].kind == TokenKind::Less && tokens[tokens.size() - 2].kind == TokenKind::Greater;
        if (is_quoted || is_angled) {
            header = spell(tokens);
        }
    }
    return header && header->size() > 2 ? header : std::nullopt;
}

/// `bytes` are used only the first time that a name is met. Gives false after reporting an error.
bool Reader::enter_file(std::string name, std::string bytes, SourceLoc included_from) {
    const Symbol key = file_names_.intern(name);
    std::optional<std::string_view>& text = files_[key].text;
    if (!text) {
        text = context_.sources.keep(decode_source(std::move(bytes)));
    }

    source_size_ += text->size();
    if (source_size_ > max_source_mebibytes << 20) {
        context_.diagnostics.error(included_from, "the shader and its includes exceed {} MiB", max_source_mebibytes);
        return false;
    }

    if (included_from) {
        includers_.push_back(current_);
    }
    const SourceFile& file = context_.sources.add(std::move(name), *text, included_from);
    current_ = {
        .lexer = {file.text, file.start, context_.symbols}, .name = key, .outer_conditionals = conditionals_.size()};
    lexer().skip_blank_lines();
    current_.first_token = lexer().loc();
    return true;
}

/// At the end of a file. Gives whether there is an includer to go on with.
bool Reader::leave_file() {
    if (!check_comments_closed()) {
        return false;
    }
    if (conditionals_.size() > current_.outer_conditionals && dialect_.forgives_imbalance()) {
        context_.diagnostics.warning(conditionals_.back().loc, "this conditional ends with its file");
        conditionals_.resize(current_.outer_conditionals);
    }
    if (conditionals_.size() > current_.outer_conditionals) {
        context_.diagnostics.error(conditionals_.back().loc, "this conditional has no '#endif' in its file");
        return false;
    }
    if (includers_.empty()) {
        return false;
    }
    current_ = includers_.back();
    includers_.pop_back();
    return true;
}

bool Reader::check_comments_closed() {
    const SourceLoc comment = dialect_.forgives_imbalance() ? SourceLoc() : lexer().unterminated_comment();
    if (comment) {
        context_.diagnostics.error(comment, "the comment has no closing '*/'");
    }
    return !comment;
}

}  // namespace sheen::front::pp
