// The software back end: the interpreter between a vertex fetcher and a rasteriser.

#include "run/model/backend.h"

#include <algorithm>

#include "run/interp/fragments.h"

namespace sheen::interp {
namespace {

using run::Status;

Status status_of(const std::optional<Diagnostic>& fault) {
    return fault ? Status::failed(fault->message, fault->loc) : Status();
}

class SoftwareBackend : public run::Backend {
public:
    explicit SoftwareBackend(const run::InterpreterOptions& options) : options_(options) {}

    Status load(std::span<ir::Module* const> stages) override {
        vertex_.reset();
        fragment_.reset();
        compute_.reset();
        for (const ir::Module* module : stages) {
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
    Status load_stage(const ir::Module& module) {
        const ir::EntryPoint& entry = module.entry_points[0];
        const auto has_mode = [&](spv::ExecutionMode kind) {
            return std::ranges::find(entry.modes, kind, &ir::ExecutionMode::kind) != entry.modes.end();
        };

        std::unique_ptr<Interpreter>* stage = nullptr;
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
        *stage = Interpreter::create(module, entry, options_, refusals);
        if (!*stage) {
            const Diagnostic& first = refusals.all()[0];
            return {Status::Kind::Lacking, first.message.substr(refusal_prefix.size()), first.loc};
        }
        return {};
    }

    run::InterpreterOptions options_;
    std::unique_ptr<Interpreter> vertex_;
    std::unique_ptr<Interpreter> fragment_;
    std::unique_ptr<Interpreter> compute_;
    bool tests_early_ = false;
};

}  // namespace
}  // namespace sheen::interp

namespace sheen::run {

std::unique_ptr<Backend> make_interpreter(const InterpreterOptions& options) {
    return std::make_unique<interp::SoftwareBackend>(options);
}

}  // namespace sheen::run
