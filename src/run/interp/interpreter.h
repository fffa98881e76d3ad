// Runs one entry point of a module over many lanes at once. docs/interpreter.md says what each operation means here.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "run/interp/executor.h"
#include "run/interp/plan.h"
#include "run/model/backend.h"

namespace sheen::interp {

class Interpreter final : public Executor {
public:
    static constexpr uint32_t subgroup_size = 32;

    /// Null if the entry point needs something that the interpreter lacks; `diagnostics` then names each such thing.
    /// The module must be valid, and must stay as it is.
    static std::unique_ptr<Interpreter> create(const ir::Module& module, const ir::EntryPoint& entry,
                                               const run::InterpreterOptions& options, Diagnostics& diagnostics);

    Interpreter(const ir::Module& module, Plan plan, const run::InterpreterOptions& options);

    void bind(std::span<const run::Binding> bindings) override;

    /// Gives one variable a resource whatever its set and binding, as push constants need.
    void bind(ir::ValueId variable, const run::Binding& binding);

    [[nodiscard]] std::optional<Diagnostic> dispatch(std::array<uint32_t, 3> groups) override;

    /// Whole subgroups, in bounded memory.
    uint32_t batch_size() const override;

    void start(uint32_t lane_count) override;
    [[nodiscard]] std::optional<Diagnostic> run(const LaneSet& helpers, const Interpolator* interpolator) override;

private:
    // interpreter.cpp

    void set_subgroup_built_ins();
    void check_outputs();

    /// Ends the batch: no lane is active from here on.
    void fail(ir::ValueId inst, std::string message);

    /// Fails if `cells` hold an undefined value in one of `lanes`. `use` ends the sentence "an undefined value ...".
    void require_defined(const Step& step, Cells cells, const LaneSet& lanes, std::string_view use);
    void fail_for_undefined(ir::ValueId inst, uint64_t origin, std::string_view use);

    /// Makes the step's result undefined in each lane where any part of an operand is.
    void inherit_undefined(const Step& step);

    // control.cpp

    void execute(const Step& step);
    void run_region(const RegionPlan& region);
    void run_construct(const Step& step);
    void run_if(const Step& step, const ConstructPlan& construct);
    void run_loop(const Step& step, const RegionPlan& body);
    void retire_idle_helpers();
    void run_switch(const Step& step, const ConstructPlan& construct);
    void run_call(const Step& step);
    void run_exit(const Step& step);
    void copy(Cells to, Cells from);
    void merge(Cells to, Cells from, const LaneSet& lanes);

    // arithmetic.cpp

    void run_componentwise(const Step& step);
    void inherit_undefined_component(const Step& step, size_t component);
    void inherit_undefined(Cell result, Cell cause);
    void run_evaluate(const Step& step);
    void run_select(const Step& step);
    void run_extract_dynamic(const Step& step);
    void run_insert_dynamic(const Step& step);
    void run_derivative(const Step& step);

    /// Sets `result` in each active lane from the cell `source(lane)`. Nothing there gives an undefined zero.
    template <typename Source>
    void gather(const Step& step, Cell result, bool source_varies, Source source);

    /// Sets the step's result by `compute(lane, bits)`: for one lane if no operand varies, else for each active one.
    template <typename Compute>
    void compute_lanes(const Step& step, Compute compute);

    // memory.cpp

    void make_undefined(Cells cells, ir::ValueId origin);
    void require_in_range(const Step& step);
    void run_access(const Step& step);
    void run_load(const Step& step);
    void run_store(const Step& step);
    void store_cells(const Step& step);
    void run_atomic(const Step& step);
    void run_array_length(const Step& step);
    void run_interpolate_at_offset(const Step& step);
    const run::Binding& binding_at(uint64_t address) const;
    std::byte* memory_at(Space space, uint64_t address, Field field) const;

    // subgroups.cpp and images.cpp

    void run_subgroup(const Step& step);
    void run_image(const Step& step);

    const ir::Module& module_;
    const Plan plan_;
    const run::InterpreterOptions options_;
    std::vector<std::vector<run::Binding>> bindings_;  ///< By resource, then by element.
    const run::Binding unbound_;

    /// Only if undefined values are reported. Beside each value: zero if it is defined, else the id of the instruction
    /// that it comes from. For an output, the upper half is the id of the store that put it there.
    Bank origins_;

    LaneSet active_;                ///< The lanes that run the step in hand.
    std::vector<LaneSet> arrived_;  ///< For each construct that is running, the lanes that wait at its end.
    uint64_t repeats_ = 0;
    uint32_t depth_ = 0;
    const Interpolator* interpolator_ = nullptr;
    std::optional<Diagnostic> fault_;
    std::vector<uint64_t> scratch_;
};

}  // namespace sheen::interp
