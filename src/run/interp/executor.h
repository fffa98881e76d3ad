// What the software pipeline asks of whatever runs a shader: the interpreter, or a simulated chip.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "run/interp/interface.h"
#include "run/model/backend.h"

namespace sheen::interp {

/// Gives a fragment shader's inputs away from the centres of the pixels.
class Interpolator {
public:
    virtual ~Interpolator() = default;

    /// Nothing if `input` is not a cell that is interpolated.
    virtual std::optional<double> at_offset(Cell input, uint32_t lane, double x, double y) const = 0;
};

class Executor {
public:
    virtual ~Executor() = default;

    /// Replaces all resources, by set and binding. One that is left out is empty.
    virtual void bind(std::span<const run::Binding> bindings) = 0;

    /// Runs a compute shader, a workgroup at a time. Gives the fault that stopped it, if any.
    [[nodiscard]] virtual std::optional<Diagnostic> dispatch(std::array<uint32_t, 3> groups) = 0;

    // Any stage runs a batch at a time: `start`, write the inputs' cells, `run`, read the outputs' cells.

    /// How many lanes a batch should have at most.
    virtual uint32_t batch_size() const = 0;

    virtual void start(uint32_t lane_count) = 0;

    /// Lanes among `helpers` write to no buffer or image. Only a fragment shader has an interpolator.
    [[nodiscard]] virtual std::optional<Diagnostic> run(const LaneSet& helpers, const Interpolator* interpolator) = 0;

    /// The lanes of the last batch that were neither helpers nor discarded.
    LaneSet survivors() const { return alive_.without(helpers_); }

    const Interface& inputs() const { return inputs_; }
    const Interface& outputs() const { return outputs_; }
    Bank& values() { return values_; }

    /// Sets each component of a built-in input to `bits(lane, component)`, if the shader has that input.
    template <typename Bits>
    void set_built_in(spv::BuiltIn kind, Bits bits) {
        for (const BuiltInCells& built_in : inputs_.built_ins) {
            for (uint32_t component = 0; built_in.kind == kind && component < built_in.cells.size(); ++component) {
                uint64_t* lanes = values_.overwrite(built_in.cells[component]);
                for (uint32_t lane = 0; lane < lane_count_; ++lane) {
                    lanes[lane] = bits(lane, component);
                }
                values_.settle(built_in.cells[component], alive_);
            }
        }
    }

protected:
    Interface inputs_;
    Interface outputs_;
    Bank values_;

    uint32_t lane_count_ = 0;
    LaneSet alive_;    ///< The lanes of the batch that have not been killed.
    LaneSet helpers_;  ///< Also those that were demoted.
};

/// Gives null if it cannot run the module, after reporting what it lacks. It may rewrite the module.
using ExecutorMaker = std::function<std::unique_ptr<Executor>(ir::Module& module, Diagnostics& refusals)>;

/// Each of the maker's messages is `prefix` and a noun.
std::unique_ptr<run::Backend> make_software_backend(ExecutorMaker create, std::string_view prefix);

}  // namespace sheen::interp
