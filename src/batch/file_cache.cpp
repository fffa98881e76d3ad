#include "batch/file_cache.h"

#include <sys/stat.h>

#include "support/format.h"

namespace sheen::batch {

std::string stamp_of(const std::string& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) {
        return {};
    }
    return format_text("{}:{} {} {}.{:09}", status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec);
}

const std::string& FileCache::stamp(const std::string& path) {
    std::unique_lock lock(mutex_);
    Stamp& stamp = stamps_[path];
    lock.unlock();
    std::call_once(stamp.is_taken, [&] { stamp.text = stamp_of(path); });
    return stamp.text;
}

const driver::FileContents& FileCache::contents(const std::string& path) {
    // Two paths to one file have one stamp.
    const std::string& known = stamp(path);
    std::unique_lock lock(mutex_);
    Contents& contents = contents_by_stamp_[known.empty() ? "absent " + path : known];
    lock.unlock();
    std::call_once(contents.is_read, [&] { contents.file = driver::read_file(path); });
    return contents.file;
}

}  // namespace sheen::batch
