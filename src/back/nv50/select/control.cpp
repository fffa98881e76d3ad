// Regions become blocks, in the order of the source. Every edge that carries values has a block of its own to hold
// their copies; the ones that stay empty go after allocation.

#include "back/nv50/select/selector.h"
#include "ir/walk.h"

namespace sheen::nv50 {

using ir::ValueId;

namespace {

constexpr uint32_t most_threads = 512;
constexpr uint32_t most_threads_in_z = 64;

}  // namespace

Selector::Selector(ir::Module& module, const Defaults& defaults, const Options& options, Program& program,
                   Refusals& refusals)
    : module_(module),
      options_(options),
      program_(program),
      refusals_(refusals),
      function_(module.entry_points[0].function),
      convergence_(plan_convergence(module, function_)),
      shapes_(module, defaults, refusals),
      resources_(module, shapes_, program, refusals) {}

machine::Function Selector::run() && {
    refusals_.loc = module_[function_].loc;
    read_modes();
    begin_stage();
    select_region(module_.body(function_));
    return std::move(out_).finish();
}

void Selector::read_modes() {
    std::array<uint32_t, 3>& size = program_.interface.local_size;
    for (const ir::ExecutionMode& mode : module_.entry_points[0].modes) {
        switch (mode.kind) {
        case spv::ExecutionMode::LocalSizeId:
            std::ranges::transform(mode.operands, size.begin(),
                                   [&](ValueId length) { return shapes_.number_in(length); });
            break;
        case spv::ExecutionMode::EarlyFragmentTests:
            program_.interface.tests_early = true;
            break;
        case spv::ExecutionMode::OriginLowerLeft:
            program_.interface.counts_rows_upwards = true;
            break;
        case spv::ExecutionMode::OriginUpperLeft:
        case spv::ExecutionMode::DepthReplacing:
        case spv::ExecutionMode::DepthGreater:
        case spv::ExecutionMode::DepthLess:
        case spv::ExecutionMode::DepthUnchanged:
            break;
        default:
            const spv::Enumerant* known = spv::find(mode.kind);
            refusals_.refuse(format_text("the execution mode {}", known != nullptr ? known->name : "given"));
        }
    }
    if (std::max(size[0], size[1]) > most_threads || size[2] > most_threads_in_z ||
        size[0] * size[1] * size[2] > most_threads) {
        refusals_.refuse(
            format_text("workgroups of over {} threads, or over {} deep", most_threads, most_threads_in_z));
    }
}

/// What goes unused is removed later.
void Selector::begin_stage() {
    if (program_.stage == Stage::Compute) {
        thread_id_ = out_.append_with_results(make(Op::Entry), 1)[0];
        program_.statistics.shared_bytes = launch::end;
    } else if (program_.stage == Stage::Fragment) {
        const Operand inverse_w = memory(Space::Varying, resources_.inverse_w_word() * word_bytes);
        perspective_ = out_.reciprocal(out_.compute(Op::Interp, {inverse_w}));
    }
}

void Selector::select_region(ir::RegionId region) {
    out_.open_scope();
    for (const ValueId value : ir::Instructions(module_, region)) {
        const ir::Inst& inst = module_[value];
        refusals_.loc = inst.loc ? inst.loc : refusals_.loc;
        out_.is_precise = options_.strict_floats || inst.flags.has(ir::Flag::Precise);
        if (refusals_.has_any()) {
            break;
        }
        if (inst.is(ir::Trait::Terminator)) {
            select_terminator(value);
        } else if (!inst.is(ir::Trait::HasRegions)) {
            define(value, select_value(value));
        } else if (!select_construct(value)) {
            break;
        }
    }
    out_.close_scope();
}

/// Gives whether anything comes out at its end.
bool Selector::select_construct(ValueId construct) {
    depths_[construct] = static_cast<uint32_t>(open_.size());
    const Label end = out_.new_label();
    open_.push_back({.end = {end}});

    const Bracket bracket = convergence_.brackets.get(construct);
    if (bracket != Bracket::None) {
        Instruction push = make(bracket == Bracket::Join ? Op::JoinAt : Op::BreakAddr);
        push.target = end;
        out_.append(push);
    }

    switch (module_[construct].op) {
    case ir::Op::If:
        select_if(construct);
        break;
    case ir::Op::Loop:
        select_loop(construct);
        break;
    case ir::Op::Switch:
        select_switch(construct);
        break;
    default:
        select_region(module_.body(construct));
    }

    const Destination destination = std::move(open_.back().end);
    open_.pop_back();
    const bool is_reached = !destination.jumps.empty() && !refusals_.has_any();
    if (is_reached) {
        arrive(destination, module_.results(construct), bracket);
    } else if (bracket != Bracket::None) {
        out_.start_block(end);
        out_.append(make(Op::Exit));
    }
    return is_reached;
}

void Selector::select_if(ValueId construct) {
    const std::array<Label, 2> arms = {out_.new_label(), out_.new_label()};
    branch(defined_operand(construct, 0)[0], arms[0], arms[1]);
    for (size_t index = 0; index < arms.size(); ++index) {
        out_.start_block(arms[index]);
        select_region(module_.regions(construct)[index]);
    }
}

void Selector::select_loop(ValueId construct) {
    const ir::RegionId body = module_.body(construct);
    const Scalars initial = initial_values(body);
    open(construct).top = out_.new_label();
    jump(open(construct).top, initial);

    ++out_.loop_depth;
    out_.start_block(open(construct).top);
    Scalars parameters;
    for (size_t index = 0; index < initial.size(); ++index) {
        parameters.push_back(Operand::of(out_.function.new_register()));
        out_.function.blocks.back().parameters.push_back(parameters.back().reg);
    }
    define_all(module_[body].parameters, parameters);
    select_region(body);
    --out_.loop_depth;
}

void Selector::select_switch(ValueId construct) {
    const Operand selector = defined_operand(construct, 0)[0];
    const std::span<const ir::RegionId> cases = module_.regions(construct);
    std::vector<Destination> entries(cases.size());
    const auto enter = [&](size_t index) {
        entries[index].jumps.push_back(jump(entries[index].label, initial_values(cases[index])));
    };

    size_t default_case = 0;
    for (size_t index = 0; index < cases.size(); ++index) {
        entries[index].label = out_.new_label();
        const ir::Region& region = module_[cases[index]];
        default_case = region.is_default ? index : default_case;
        for (const uint64_t value : region.is_default ? std::span<const uint64_t>() : region.case_values) {
            const Label edge = out_.new_label();
            const Label next = out_.new_label();
            out_.open_scope();
            branch(out_.icompare(Condition::Equal, selector, integer(static_cast<uint32_t>(value))), edge, next);
            out_.start_block(edge);
            enter(index);
            out_.close_scope();
            out_.start_block(next);
        }
    }
    out_.open_scope();
    enter(default_case);
    out_.close_scope();

    for (size_t index = 0; index < cases.size() && !refusals_.has_any(); ++index) {
        Destination& next = open(construct).next_case;
        const Destination entry = index == 0 ? entries[0] : next;
        next = index + 1 < cases.size() ? entries[index + 1] : Destination();
        if (!entry.jumps.empty()) {
            arrive(entry, module_[cases[index]].parameters, Bracket::None);
            select_region(cases[index]);
        }
    }
}

void Selector::select_terminator(ValueId value) {
    const ir::Inst& inst = module_[value];
    switch (inst.op) {
    case ir::Op::Exit:
        leave(inst.target(), scalars_of_all(module_.operands(value)));
        break;
    case ir::Op::Repeat:
        jump(open(inst.target()).top, scalars_of_all(module_.operands(value)));
        break;
    case ir::Op::Fallthrough: {
        Destination& next = open(inst.target()).next_case;
        next.jumps.push_back(jump(next.label, scalars_of_all(module_.operands(value))));
        break;
    }
    case ir::Op::Return:
        select_return();
        break;
    case ir::Op::Kill:
    case ir::Op::Terminate:
        out_.append(make(Op::Discard));
        [[fallthrough]];
    case ir::Op::Unreachable:
        out_.append(make(Op::Exit));
        break;
    default:
        refuse_operation(value);
    }
}

void Selector::select_return() {
    Instruction exit = make(Op::Exit);
    exit.sources.append(colours_);
    if (depth_) {
        depth_->first.word() = static_cast<uint32_t>(exit.sources.size());
        exit.sources.push_back(depth_->second);
    }
    out_.append(exit);
}

Emitter::Position Selector::jump(Label label, const Scalars& arguments, Predicate predicate, Op op) {
    Instruction inst = make(op);
    inst.target = label;
    inst.predicate = predicate;
    inst.sources.append(arguments);
    return out_.append(std::move(inst));
}

void Selector::branch(const Operand& condition, Label if_true, Label if_false) {
    jump(if_false, {}, opposite(out_.predicate_for(condition)));
    jump(if_true);
}

void Selector::leave(ValueId construct, const Scalars& arguments) {
    Destination& end = open(construct).end;
    const bool breaks = convergence_.brackets.get(construct) == Bracket::Break;
    end.jumps.push_back(jump(end.label, arguments, {}, breaks ? Op::Break : Op::Bra));
}

/// Only the scalars on which the jumps disagree become parameters.
void Selector::arrive(const Destination& destination, ir::Values receivers, Bracket bracket) {
    Scalars scalars(out_.at(destination.jumps[0]).sources);
    std::vector<Instruction>& code = out_.function.blocks.back().instructions;
    if (destination.jumps.size() == 1 && bracket == Bracket::None && &out_.at(destination.jumps[0]) == &code.back()) {
        code.pop_back();
        out_.function.blocks.back().loop_depth = out_.loop_depth;
        define_all(receivers, scalars);
        return;
    }

    out_.start_block(destination.label);
    SmallVector<uint32_t> differing;
    for (uint32_t index = 0; index < scalars.size(); ++index) {
        const auto agrees = [&](Emitter::Position from) { return out_.at(from).sources[index] == scalars[index]; };
        if (!std::ranges::all_of(destination.jumps, agrees)) {
            differing.push_back(index);
            scalars[index] = Operand::of(out_.function.new_register());
            out_.function.blocks.back().parameters.push_back(scalars[index].reg);
        }
    }
    for (const Emitter::Position from : destination.jumps) {
        auto& arguments = out_.at(from).sources;
        for (size_t index = 0; index < differing.size(); ++index) {
            arguments[index] = arguments[differing[index]];
        }
        arguments.resize(differing.size());
    }
    if (bracket == Bracket::Join) {
        out_.append(make(Op::Join));
    }
    define_all(receivers, scalars);
}

Scalars Selector::initial_values(ir::RegionId region) {
    ir::ValueList values;
    for (const ValueId parameter : module_[region].parameters) {
        values.push_back(module_.operand(parameter, 0));
    }
    return scalars_of_all(values);
}

machine::Function select(ir::Module& module, const Defaults& defaults, const Options& options, Program& program,
                         Refusals& refusals) {
    return Selector(module, defaults, options, program, refusals).run();
}

}  // namespace sheen::nv50
