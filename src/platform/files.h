// Files. A path is UTF-8 on Windows, and any bytes elsewhere. These call the system directly, because streams would
// cost more than compiling a small shader does.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace sheen::platform {

/// What two names for one file have in common.
struct FileIdentity {
    uint64_t device = 0;
    uint64_t inode = 0;

    friend auto operator<=>(FileIdentity, FileIdentity) = default;
};

struct FileContents {
    std::string bytes;
    FileIdentity identity;
    std::error_code error;
};

inline constexpr size_t max_file_size = size_t{1} << 28;

FileContents read_file(const std::string& path);

/// Whoever opens `path` finds all of the old contents or all of the new, even if this fails. A symbolic link stays and
/// its target is replaced, and keeps its mode. A device or a pipe is simply written to, and so is a file whose folder
/// allows no replacing.
std::error_code replace_file(const std::string& path, std::string_view bytes);

std::optional<FileIdentity> identity_of_regular_file(const std::string& path);

/// Of the folder that holds `path`.
FileIdentity identity_of_folder(std::string_view path);

bool is_link(const std::string& path);

/// Whether something is there that is neither a regular file nor a folder.
bool is_stream(const std::string& path);

/// One absolute spelling for all that lead to the same place, whether or not a file is there yet.
std::string resolved_path(const std::string& path);

/// Where names ignore their case, the path of a file that exists, with the letters that it really has and with forward
/// slashes. Elsewhere the path as it is.
std::string spelling_on_disk(const std::string& path);

std::error_code create_folders_for(const std::string& path);
std::error_code enter_folder_of(const std::string& path);
std::string absolute_path(const std::string& path);

/// Without `.`, `..` and doubled separators. No file is looked at.
std::string normal_path(const std::string& path);

// What a path means, which no call to the system decides.

#ifdef _WIN32
inline constexpr bool has_windows_paths = true;
#else
inline constexpr bool has_windows_paths = false;
#endif

/// Up to and including the last separator, or the colon of a drive; empty if there is none.
inline std::string_view folder_of(std::string_view path) {
    return path.substr(0, (has_windows_paths ? path.find_last_of("/\\:") : path.rfind('/')) + 1);
}

inline std::string_view name_of(std::string_view path) {
    return path.substr(folder_of(path).size());
}

/// Whether it means the same whichever folder it is joined to.
inline bool is_rooted(std::string_view path) {
    return path.starts_with('/') || (has_windows_paths && (path.starts_with('\\') || path.find(':') == 1));
}

}  // namespace sheen::platform
