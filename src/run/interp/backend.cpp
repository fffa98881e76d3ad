// The software back end: an executor of shaders between a vertex fetcher and a rasteriser.

#include "run/model/backend.h"

#include <algorithm>

#include "run/interp/fragments.h"
#include "run/interp/interpreter.h"

namespace sheen::interp {
namespace {

using run::Status;

Status status_of(const std::optional<Diagnostic>& fault) {
    return fault ? Status::failed(fault->message, fault->loc) : Status();
}

class SoftwareBackend : public run::Backend {
public:
    SoftwareBackend(ExecutorMaker create, std::string_view prefix) : create_(std::move(create)), prefix_(prefix) {}

    Status load(std::span<ir::Module* const> stages) override {
        vertex_.reset();
        fragment_.reset();
        compute_.reset();
        for (ir::Module* module : stages) {
            if (Status status = load_stage(*module); !status.ok()) {
                return status;
            }
        }
        return {};
    }

    Status draw(const run::Draw& draw) override {
        if (!vertex_) {
            return Status::failed("the program has no vertex shader");
        }
        if (draw.topology == run::Topology::Patches) {
            return Status::lacking("tessellation");
        }
        vertex_->bind(draw.bindings);
        if (fragment_) {
            fragment_->bind(draw.bindings);
        }

        FragmentStage fragments(fragment_.get(), tests_early_, vertex_->outputs(), draw);
        const std::vector<Assembled> primitives = assemble(draw);
        for (uint32_t instance = 0; instance < draw.instance_count; ++instance) {
            std::vector<ShadedVertex> vertices;
            std::optional<Diagnostic> fault = shade_vertices(*vertex_, draw, instance, vertices);
            for (uint32_t index = 0; index < primitives.size() && !fault; ++index) {
                fault = fragments.draw(vertices, primitives[index], index);
            }
            if (fault) {
                return status_of(fault);
            }
        }
        return {};
    }

    Status dispatch(const run::Dispatch& dispatch) override {
        if (!compute_) {
            return Status::failed("the program has no compute shader");
        }
        compute_->bind(dispatch.bindings);
        return status_of(compute_->dispatch(dispatch.groups));
    }

private:
    Status load_stage(ir::Module& module) {
        const ir::EntryPoint& entry = module.entry_points[0];
        const auto has_mode = [&](spv::ExecutionMode kind) {
            return std::ranges::find(entry.modes, kind, &ir::ExecutionMode::kind) != entry.modes.end();
        };

        std::unique_ptr<Executor>* stage = nullptr;
        switch (entry.model) {
        case spv::ExecutionModel::Vertex:
            stage = &vertex_;
            break;
        case spv::ExecutionModel::Fragment:
            stage = &fragment_;
            tests_early_ = has_mode(spv::ExecutionMode::EarlyFragmentTests);
            break;
        case spv::ExecutionModel::GLCompute:
            stage = &compute_;
            break;
        default:
            return Status::lacking(format_text("the {} stage", spv::find(entry.model)->name));
        }

        Diagnostics refusals;
        *stage = create_(module, refusals);
        if (!*stage) {
            const Diagnostic& first = refusals.all()[0];
            return {Status::Kind::Lacking, first.message.substr(prefix_.size()), first.loc};
        }
        return {};
    }

    ExecutorMaker create_;
    std::string_view prefix_;
    std::unique_ptr<Executor> vertex_;
    std::unique_ptr<Executor> fragment_;
    std::unique_ptr<Executor> compute_;
    bool tests_early_ = false;
};

}  // namespace

std::unique_ptr<run::Backend> make_software_backend(ExecutorMaker create, std::string_view prefix) {
    return std::make_unique<SoftwareBackend>(std::move(create), prefix);
}

}  // namespace sheen::interp

namespace sheen::run {

std::unique_ptr<Backend> make_interpreter(const InterpreterOptions& options) {
    const auto create = [options](const ir::Module& module, Diagnostics& refusals) {
        return interp::Interpreter::create(module, module.entry_points[0], options, refusals);
    };
    return interp::make_software_backend(create, interp::refusal_prefix);
}

}  // namespace sheen::run
