// A script's shaders, compiled and linked.
#pragma once

#include <span>
#include <vector>

#include "driver/link.h"
#include "run/script/script.h"

namespace sheen::run {

class Program {
public:
    /// A script that draws gets a shader for each of OpenGL's fixed-function stages that it leaves in place.
    Program(const script::Script& script, passes::Level level);

    driver::Program::Outcome outcome() const { return linked_.outcome; }
    std::span<const driver::LinkedStage> stages() const { return linked_.stages; }
    bool is_compute() const { return stages().front().stage == front::Stage::Compute; }

    /// Passes on the compiler's and the linker's messages.
    void report(Diagnostics& diagnostics) const;

    /// The place in the script of a place in a shader; none if the script does not hold it.
    SourceLoc place_in_script(SourceLoc loc) const;

private:
    std::vector<script::Shader> shaders_;
    driver::Program linked_;
};

}  // namespace sheen::run
