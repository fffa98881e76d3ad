#include "driver/file.h"

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <optional>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/format.h"

namespace sheen::driver {
namespace {

constexpr size_t max_file_size = size_t{1} << 28;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

std::error_code write_and_close(int descriptor, std::string_view bytes) {
    const std::error_code error = write_descriptor(descriptor, bytes);
    return close(descriptor) != 0 && !error ? last_error() : error;
}

std::error_code write_in_place(const std::string& path, std::string_view bytes) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
    return descriptor < 0 ? last_error() : write_and_close(descriptor, bytes);
}

/// Renaming over a file makes ext4 start writing to the disk at once, which costs a tenth of a small compile.
/// Exchanging the two names is as atomic, and does not.
bool exchange_and_remove(const std::string& temporary, const std::string& path) {
    if (renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) != 0) {
        return false;
    }
    unlink(temporary.c_str());
    return true;
}

/// `old_mode` is that of the file that is there, if one is.
std::error_code write_beside_and_rename(const std::string& path, std::string_view bytes,
                                        std::optional<mode_t> old_mode) {
    // Threads in different containers can have one number, and share a folder.
    std::string temporary;
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; ++attempt) {
        temporary = format_text("{}.sheen-{}-{}", folder_of(path), gettid(), attempt);
        descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old_mode.value_or(DEFFILEMODE));
        if (descriptor < 0 && errno != EEXIST) {
            return last_error();
        }
    }

    std::error_code error = write_and_close(descriptor, bytes);
    if (!error && !(old_mode && exchange_and_remove(temporary, path)) && rename(temporary.c_str(), path.c_str()) != 0) {
        error = last_error();
    }
    if (error) {
        unlink(temporary.c_str());
    }
    return error;
}

}  // namespace

FileContents read_file(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return {.error = last_error()};
    }
    FileContents contents = read_descriptor(descriptor);
    close(descriptor);
    return contents;
}

FileContents read_descriptor(int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0) {
        return {.error = last_error()};
    }

    // A regular file takes one call, as its size is known; anything else is read until it ends.
    constexpr size_t first_guess = size_t{1} << 14;
    const size_t known_size = S_ISREG(status.st_mode) ? static_cast<size_t>(status.st_size) : 0;
    std::string bytes;
    size_t size = 0;
    do {
        if (std::max(size, known_size) >= max_file_size) {
            return {.error = std::make_error_code(std::errc::file_too_large)};
        }
        if (size == bytes.size()) {
            bytes.resize(known_size > 0 ? known_size : std::max(first_guess, 2 * size));
        }
        const ssize_t count = read(descriptor, bytes.data() + size, bytes.size() - size);
        if (count == 0) {
            break;
        }
        if (count > 0) {
            size += static_cast<size_t>(count);
        } else if (errno != EINTR) {
            return {.error = last_error()};
        }
    } while (known_size == 0 || size < known_size);

    bytes.resize(size);
    return {.bytes = std::move(bytes), .identity = {status.st_dev, status.st_ino}};
}

std::error_code write_descriptor(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes.remove_prefix(static_cast<size_t>(count));
        } else if (errno != EINTR) {
            return last_error();
        }
    }
    return {};
}

std::error_code replace_file(const std::string& path, std::string_view bytes) {
    constexpr int max_links = 40;
    std::string target = path;

    for (int links = 0; links < max_links; ++links) {
        struct stat status {};
        if (lstat(target.c_str(), &status) != 0) {
            return errno == ENOENT ? write_beside_and_rename(target, bytes, std::nullopt) : last_error();
        }
        if (S_ISREG(status.st_mode)) {
            return write_beside_and_rename(target, bytes, status.st_mode & ACCESSPERMS);
        }
        // A link such as /dev/stdout stands for an open file, whose owner would not see it replaced.
        if (!S_ISLNK(status.st_mode) || target.starts_with("/dev/fd/") || target.starts_with("/proc/")) {
            return write_in_place(target, bytes);
        }

        std::array<char, PATH_MAX> buffer{};
        const ssize_t size = readlink(target.c_str(), buffer.data(), buffer.size());
        if (size < 0) {
            return last_error();
        }
        const std::string_view link(buffer.data(), static_cast<size_t>(size));
        target = std::string(link.starts_with('/') ? "" : folder_of(target)).append(link);
    }
    return std::make_error_code(std::errc::too_many_symbolic_link_levels);
}

}  // namespace sheen::driver
