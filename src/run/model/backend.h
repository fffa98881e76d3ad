// What executes shaders.
//
// A back end keeps no resources. Each call reads them from the host's memory and has written its results there when it
// returns, so clearing and reading back are the same for all back ends: see `Image`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "grammar/target.h"
#include "ir/module.h"
#include "run/model/draw.h"
#include "support/source.h"

namespace sheen::run {

/// What the modules that a back end is given were compiled for.
inline constexpr spv::Target shader_target = {spv::Client::Vulkan, 3, 6};

struct [[nodiscard]] Status {
    enum class Kind : uint8_t {
        Done,
        Lacking,  ///< The back end cannot do this, which says nothing against the shader.
        Failed,   ///< The shader did wrong, such as using an undefined value, or the driver failed.
    };

    Kind kind = Kind::Done;
    std::string message;  ///< What is lacking, as a noun ("geometry shaders"), or what went wrong, as a sentence.
    SourceLoc loc;        ///< Of the instruction at fault, if there is one.

    static Status lacking(std::string what) { return {Kind::Lacking, std::move(what), {}}; }
    static Status failed(std::string why, SourceLoc where = {}) { return {Kind::Failed, std::move(why), where}; }

    bool ok() const { return kind == Kind::Done; }
};

class Backend {
public:
    virtual ~Backend() = default;

    /// Replaces the program: one compute stage, or graphics stages in the order of the pipeline, among which the
    /// fragment stage may be missing. Each module has one entry point, and locations match between neighbours.
    /// The modules live until the next `load`. The back end may rewrite them.
    virtual Status load(std::span<ir::Module* const> stages) = 0;

    virtual Status draw(const Draw& draw) = 0;
    virtual Status dispatch(const Dispatch& dispatch) = 0;
};

struct InterpreterOptions {
    /// Fail where an undefined value decides a branch or an address, or reaches a buffer, an image or a target.
    bool report_undefined = false;

    /// Fail where memory is read or written beyond the end of an array or a buffer.
    bool report_out_of_range = false;

    /// Fail when the invocations that run together have repeated loops this many times in all.
    uint64_t step_limit = uint64_t{1} << 20;
};

/// The back end that interprets the IR, and needs no driver. src/run/interp defines it.
std::unique_ptr<Backend> make_interpreter(const InterpreterOptions& options);

}  // namespace sheen::run
