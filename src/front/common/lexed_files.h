// The files that several compiles have read, as tokens. Any number of threads may use them at once.
#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>

#include "support/guarded.h"

namespace sheen::front {

namespace pp {
class LexedText;
}

/// A file is known by its contents alone, so one that has changed is another file.
class LexedFiles {
public:
    /// Past `most_bytes`, everything is forgotten and gathered anew.
    explicit LexedFiles(size_t most_bytes) : most_bytes_(most_bytes) {}

    /// Null the first time that a text is asked for, since most are never read again, and for a very long one.
    std::shared_ptr<const pp::LexedText> find(std::string_view text);

    size_t size_in_memory();

private:
    struct Store {
        std::unordered_map<uint32_t, std::shared_ptr<const pp::LexedText>> by_hash;
        size_t bytes = 0;
    };

    void keep(uint32_t hash, std::shared_ptr<const pp::LexedText> lexed);

    size_t most_bytes_;
    Guarded<Store> store_;
};

}  // namespace sheen::front
