// `#include`, and the stack of files that are being read.
#include "front/common/lexed_files.h"
#include "front/common/preprocessor/encoding.h"
#include "front/common/preprocessor/limits.h"
#include "front/common/preprocessor/reader.h"

namespace sheen::front::pp {
namespace {

/// `header` has its delimiters.
std::string path_in(std::string_view header) {
    std::string path(header.substr(1, header.size() - 2));
    std::ranges::replace(path, '\\', '/');
    return path;
}

/// Drops the blanks between a backslash and the end of its line. No token moves.
void close_loose_splices(std::string& text) {
    size_t kept = text.find('\\');
    for (size_t at = kept; at < text.size();) {
        const size_t after_blanks = std::min(text.find_first_not_of(" \t", at + 1), text.size());
        const bool ends_line = text[after_blanks] == '\n' || text[after_blanks] == '\r';
        const size_t from = ends_line ? after_blanks : at + 1;
        at = std::min(text.find('\\', from), text.size());
        text[kept++] = '\\';
        if (kept != from) {
            std::copy(text.data() + from, text.data() + at, text.data() + kept);
        }
        kept += at - from;
    }
    text.resize(std::min(kept, text.size()));
}

}  // namespace

void Reader::read_include(SourceLoc hash) {
    const std::optional<std::string> header = read_header_name();
    if (!header) {
        if (!expander_.has_given_up()) {
            context_.diagnostics.error(hash, "expected \"NAME\" or <NAME> after '#include'");
        }
        stop();
        return;
    }

    IncludeResolver::Answer answer = seek(*header);
    if (answer.name.empty()) {
        context_.diagnostics.error(hash, "cannot include '{}': {}", path_in(*header), answer.bytes);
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

bool Reader::has_include(std::span<const Token> header, SourceLoc loc) {
    const std::optional<std::string> name = header_name_in(header);
    if (!name) {
        context_.diagnostics.error(loc, "'__has_include' takes \"NAME\" or <NAME>");
        return false;
    }
    IncludeResolver::Answer answer = seek(*name);
    if (answer.name.empty()) {
        return false;
    }

    // A build depends on the file even if nothing includes it.
    if (const Symbol key = file_names_.intern(answer.name); !files_.get(key).text) {
        const std::string_view text = text_of(key, std::move(answer.bytes));
        if (admit_source(text, loc)) {
            context_.sources.add(std::move(answer.name), text, context_.sources.site_of(loc));
        } else {
            stop();
        }
    }
    return true;
}

IncludeResolver::Answer Reader::seek(std::string_view header) {
    if (resolver_ == nullptr) {
        return {.bytes = "includes are not available here"};
    }
    return resolver_->resolve({path_in(header), header.starts_with('"'), file_names_[current_.name], includer_names_});
}

/// With its delimiters.
std::optional<std::string> Reader::read_header_name() {
    const std::optional<std::string> header = lexer().take_header_name();
    if (!header) {
        const std::span<const Token> tokens = expand(read_line());
        return header_name_in(tokens.first(tokens.size() - 1));
    }
    expect_line_end(lexer().next(), Keyword::Include);
    return header->size() > 2 ? header : std::nullopt;
}

std::optional<std::string> Reader::header_name_in(std::span<const Token> tokens) const {
    const bool is_quoted = tokens.size() == 1 && tokens[0].kind == TokenKind::String;
    const bool is_angled =
        tokens.size() > 2 && tokens.front().kind == TokenKind::Less && tokens.back().kind == TokenKind::Greater;
    std::string header = spell(tokens);
    return (is_quoted || is_angled) && header.size() > 2 ? std::optional(std::move(header)) : std::nullopt;
}

/// `bytes` are used only the first time that a name is met.
std::string_view Reader::text_of(Symbol name, std::string bytes) {
    std::optional<std::string_view>& text = files_[name].text;
    if (!text) {
        std::string decoded = decode_source(std::move(bytes));
        if (dialect_.follows_clang()) {
            close_loose_splices(decoded);
        }
        text = context_.sources.keep(std::move(decoded));
        if (auto lexed = lexed_files_ != nullptr ? lexed_files_->find(*text) : nullptr) {
            files_[name].replay =
                replays_.emplace_back(std::make_unique<Replay>(std::move(lexed), context_.symbols)).get();
        }
    }
    return *text;
}

/// Counts `text` towards the limit. Gives false after reporting an error.
bool Reader::admit_source(std::string_view text, SourceLoc loc) {
    source_size_ += text.size();
    const bool fits = source_size_ <= max_source_mebibytes << 20;
    if (!fits) {
        context_.diagnostics.error(loc, "the shader and its includes exceed {} MiB", max_source_mebibytes);
    }
    return fits;
}

/// Gives false after reporting an error.
bool Reader::enter_file(std::string name, std::string bytes, SourceLoc included_from) {
    const Symbol key = file_names_.intern(name);
    const std::string_view text = text_of(key, std::move(bytes));
    if (!admit_source(text, included_from)) {
        return false;
    }

    if (included_from) {
        includers_.push_back(current_);
        includer_names_.push_back(file_names_[current_.name]);
    }
    const SourceFile& file = context_.sources.add(std::move(name), text, included_from);
    current_ = {.lexer = {file.text, file.start, context_.symbols},
                .name = key,
                .replay = files_[key].replay,
                .outer_conditionals = conditionals_.size()};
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
    includer_names_.pop_back();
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
