// A fuzzer's bytes as a shader: two that choose the options, then the main file, then the files that it may include.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/compile.h"

namespace sheen::fuzz {

class Source : public front::IncludeResolver {
public:
    /// `bytes` must outlive this object.
    Source(std::string_view bytes, driver::Language language);

    driver::Options options;
    std::string flags;  ///< What gives those options on the command line.

    driver::Input input() { return {"main", std::string(files_.front().text), this}; }

    /// Looks only among the files in the bytes, never on the disk.
    Answer resolve(const Request& request) override;

private:
    struct File {
        std::string_view name;
        std::string_view text;
    };

    void split_into_files(std::string_view bytes);
    void choose_glsl(front::Stage stage, unsigned settings);
    void choose_hlsl(std::optional<front::Stage> stage, unsigned settings);

    std::vector<File> files_;
};

}  // namespace sheen::fuzz
