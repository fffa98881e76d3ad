// The files that a batch reads. Each is looked at once and read once, however many jobs and threads ask for it.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "driver/file.h"

namespace sheen::batch {

/// Text that changes when the file does: which file it is, its size and its time. Empty if there is no such file.
std::string stamp_of(const std::string& path);

class FileCache {
public:
    /// As it was before the file was read, so that a change during the batch shows in the next one.
    const std::string& stamp(const std::string& path);

    const driver::FileContents& contents(const std::string& path);

private:
    struct Stamp {
        std::once_flag is_taken;
        std::string text;
    };

    struct Contents {
        std::once_flag is_read;
        driver::FileContents file;
    };

    std::mutex mutex_;  ///< For the maps. Their entries guard themselves, and never move.
    std::map<std::string, Stamp> stamps_;
    std::map<std::string, Contents> contents_by_stamp_;
};

}  // namespace sheen::batch
