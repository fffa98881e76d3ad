#include "ir/edit.h"

#include <algorithm>
#include <utility>

#include "ir/walk.h"

namespace sheen::ir {
namespace {

/// Makes two instructions neighbours in `region`. None stands for that end of the region.
inline void join(Module& module, RegionId region, ValueId left, ValueId right) {
    (left ? module[left].next : module[region].first) = right;
    (right ? module[right].previous : module[region].last) = left;
}

/// The instruction keeps its own `next`, so that a loop that stands on it can go on.
void unlink(Module& module, ValueId value) {
    const Inst& inst = module[value];
    if (inst.parent && inst.op != Op::Parameter && inst.op != Op::Result) {
        join(module, inst.parent, inst.previous, inst.next);
    }
}

void forward(Inst& inst, ValueId replacement) {
    inst.op = Op::Replaced;
    inst.detail = replacement.index();
    inst.operand_count = 0;
}

void forward_to_undef(Module& module, ValueId value) {
    Inst& inst = module[value];
    if (inst.op != Op::Replaced) {
        forward(inst, inst.type ? module.undef(inst.type) : ValueId());
    }
}

void forward_parameters_to_undef(Module& module, RegionId region) {
    for (const ValueId parameter : module[region].parameters) {
        forward_to_undef(module, parameter);
    }
}

/// Deletes a list of instructions that is in no region.
void destroy(Module& module, ValueId first) {
    // The walk needs a construct whole to find its regions, so constructs go last.
    ValueList constructs;
    walk_from(module, first, [&](ValueId value) {
        if (module[value].is(Trait::HasRegions)) {
            constructs.push_back(value);
        } else {
            forward_to_undef(module, value);
        }
    });

    for (const ValueId construct : constructs) {
        for (const RegionId region : module.regions(construct)) {
            forward_parameters_to_undef(module, region);
        }
        for (const ValueId result : module.results(construct)) {
            forward_to_undef(module, result);
        }
        forward(module[construct], {});
    }
}

void set_parent(Module& module, ValueId value, RegionId region) {
    Inst& inst = module[value];
    inst.parent = region;
    if (inst.is(Trait::HasRegions)) {
        for (const ValueId result : module.results(value)) {
            module[result].parent = region;
        }
    }
}

Op leaving_op(const Module& module, ValueId target) {
    return module[target].op == Op::Function ? Op::Return : Op::Exit;
}

/// Copies a list of instructions in source order, so that every operand is copied before its uses.
class Cloner {
public:
    Cloner(Module& module, ValueMap& map) : module_(module), map_(map) {}

    /// From `first` up to, but without, `stop`.
    Fragment copy_list(ValueId first, ValueId stop) {
        ValueId head;
        ValueId tail;
        for (ValueId original = first; original != stop; original = module_[original].next) {
            const ValueId copy = copy_instruction(original);
            (tail ? module_[tail].next : head) = copy;
            module_[copy].previous = std::exchange(tail, copy);
        }
        return {module_, head, tail};
    }

private:
    ValueId copy_instruction(ValueId original) {
        const Inst& inst = module_[original];
        Op op = inst.op;
        uint32_t detail = inst.detail;
        if (inst.is(Trait::Jump)) {
            const ValueId target = map_(inst.target());
            detail = target.index();
            op = op == Op::Exit || op == Op::Return ? leaving_op(module_, target) : op;
        }

        const ValueId copy = module_.create(op, inst.type, mapped_operands(original), detail, inst.loc);
        adopt(original, copy);
        if (inst.is(Trait::HasRegions)) {
            copy_construct(original, copy);
        }
        return copy;
    }

    void copy_construct(ValueId original, ValueId copy) {
        module_.construct(copy).hints = module_.construct(original).hints;
        for (const ValueId result : module_.results(original)) {
            adopt(result, module_.create_result(copy, module_[result].type));
        }
        for (const RegionId from : module_.regions(original)) {
            const RegionId to = module_.add_region(copy);
            module_[to].is_default = module_[from].is_default;
            module_[to].case_values = module_[from].case_values;
            for (const ValueId parameter : module_[from].parameters) {
                adopt(parameter, module_.create_parameter(to, module_[parameter].type, mapped_operands(parameter)));
            }
            copy_list(module_[from].first, {}).reinsert(Cursor::end(to));
        }
    }

    /// The list lasts until the next call.
    const ValueList& mapped_operands(ValueId original) {
        operands_.clear();
        for (const ValueId operand : module_.operands(original)) {
            operands_.push_back(map_(operand));
        }
        return operands_;
    }

    void adopt(ValueId original, ValueId copy) {
        map_.set(original, copy);
        module_[copy].flags = module_[original].flags;
        if (const std::string_view name = module_.name_of(original); !name.empty()) {
            module_.set_name(copy, name);
        }
        for (const Decoration& decoration : module_.decorations_of(original)) {
            module_.decorate(copy, decoration);
        }
        if (module_.debug) {
            module_.debug->frame_of[copy] = module_.debug->frame_of.get(original);
            module_.debug->argument_number[copy] = module_.debug->argument_number.get(original);
        }
    }

    Module& module_;
    ValueMap& map_;
    ValueList operands_;
};

void append_operands(Module& module, ValueId inst, Values added) {
    ValueList operands(module.operands(inst));
    operands.append(added);
    module.set_operands(inst, operands);
}

/// Removes the arguments of `jump` that feed a replaced one of `receivers`.
void drop_arguments(Module& module, ValueId jump, std::span<const ValueId> receivers) {
    const std::span<const ValueId> arguments = module.operands(jump);
    ValueList kept;
    for (size_t index = 0; index < receivers.size(); ++index) {
        if (module[receivers[index]].op != Op::Replaced) {
            kept.push_back(arguments[index]);
        }
    }
    module.set_operands(jump, kept);
}

}  // namespace

Fragment::Fragment(Fragment&& other) noexcept
    : module_(other.module_), first_(std::exchange(other.first_, {})), last_(std::exchange(other.last_, {})) {}

Fragment::~Fragment() {
    if (first_) {
        destroy(*module_, first_);
    }
}

Cursor Fragment::reinsert(Cursor place) && {
    if (empty()) {
        return place;
    }

    Module& module = *module_;
    module.is_edited = true;
    const ValueId first = std::exchange(first_, {});
    const ValueId last = std::exchange(last_, {});
    const RegionId region = place.region(module);
    const ValueId next = place.next(module);
    const ValueId previous = next ? module[next].previous : module[region].last;
    assert(!module[previous].is(Trait::Terminator));

    for (ValueId value = first; value; value = module[value].next) {
        set_parent(module, value, region);
    }
    join(module, region, previous, first);
    join(module, region, last, next);

    if (next && module[last].is(Trait::Terminator)) {
        extract(module, Cursor::after(last), Cursor::end(region));
        return Cursor::end(region);
    }
    return place.past(last);
}

Fragment extract(Module& module, Cursor from, Cursor to) {
    const RegionId region = from.region(module);
    assert(region == to.region(module));

    const ValueId first = from.next(module);
    const ValueId stop = to.next(module);
    if (first == stop) {
        return {module, {}, {}};
    }

    const ValueId last = to.previous(module);
    join(module, region, module[first].previous, stop);
    module[first].previous = {};
    module[last].next = {};
    return {module, first, last};
}

void ValueMap::clear() {
    for (const ValueId original : originals_) {
        copies_[original] = {};
    }
    originals_.clear();
}

Fragment clone(Module& module, Cursor from, Cursor to, ValueMap& map) {
    assert(from.region(module) == to.region(module));
    return Cloner(module, map).copy_list(from.next(module), to.next(module));
}

Cursor insert(Module& module, ValueId inst, Cursor place) {
    if (module[inst].is(Trait::Terminator) || module[inst].is(Trait::HasRegions)) {
        return Fragment(module, inst, inst).reinsert(place);
    }
    const RegionId region = place.region(module);
    const ValueId next = place.next(module);
    const ValueId previous = next ? module[next].previous : module[region].last;
    assert(!module[previous].is(Trait::Terminator));

    module.is_edited = true;
    module[inst].parent = region;
    join(module, region, previous, inst);
    join(module, region, inst, next);
    return place.past(inst);
}

void replace(Module& module, ValueId value, ValueId replacement) {
    assert(module.resolve(replacement) != value && module[value].type == module[replacement].type);
    assert(!module[value].is(Trait::HasRegions) && !module[value].is(Trait::Interned));
    module.is_edited = true;
    unlink(module, value);
    forward(module[value], replacement);
}

void erase(Module& module, ValueId value) {
    Inst& inst = module[value];
    assert(inst.op != Op::Replaced && !inst.is(Trait::Interned));
    unlink(module, value);
    if (inst.is(Trait::HasRegions)) {
        const ValueId next = std::exchange(inst.next, {});
        destroy(module, value);
        inst.next = next;
    } else {
        forward_to_undef(module, value);
    }
}

void retarget(Module& module, ValueId jump, ValueId target) {
    Inst& inst = module[jump];
    assert(inst.is(Trait::Jump));
    inst.op = leaving_op(module, target);
    module.note_opcode(inst.op);
    if (inst.target() != target) {
        inst.detail = target.index();
        module.construct(target).jumps.push_back(jump);
    }
}

void add_results(Module& module, ValueId construct, std::span<const TypeId> types) {
    ValueList arguments;
    for (const TypeId type : types) {
        module.create_result(construct, type);
        arguments.push_back(module.undef(type));
    }
    for (const ValueId jump : module.jumps_to(construct)) {
        if (module[jump].op == Op::Exit) {
            append_operands(module, jump, arguments);
        }
    }
}

void add_parameters(Module& module, RegionId region, Values initial_values) {
    ValueList arguments;
    for (const ValueId initial_value : initial_values) {
        const TypeId type = module[initial_value].type;
        module.create_parameter(region, type, {initial_value});
        arguments.push_back(module.undef(type));
    }
    if (const ValueId jump = jump_into(module, region)) {
        append_operands(module, jump, arguments);
    }
}

ValueId jump_into(const Module& module, RegionId region) {
    const Region& entered = module[region];
    if (module[entered.owner].op == Op::Loop) {
        return module[entered.last].op == Op::Repeat ? entered.last : ValueId();
    }
    if (entered.position == 0) {
        return {};
    }
    const ValueId last = module[module.regions(entered.owner)[entered.position - 1]].last;
    return module[last].op == Op::Fallthrough ? last : ValueId();
}

void drop_replaced(Module& module, ValueId construct) {
    const auto is_replaced = [&](ValueId value) { return module[value].op == Op::Replaced; };

    auto& results = module.construct(construct).results;
    if (std::ranges::any_of(results, is_replaced)) {
        for (const ValueId jump : module.jumps_to(construct)) {
            if (module[jump].op == Op::Exit) {
                drop_arguments(module, jump, results);
            }
        }
        results.erase_if(is_replaced);
    }

    for (const RegionId region : module.regions(construct)) {
        auto& parameters = module[region].parameters;
        if (std::ranges::any_of(parameters, is_replaced)) {
            if (const ValueId jump = jump_into(module, region)) {
                drop_arguments(module, jump, parameters);
            }
            parameters.erase_if(is_replaced);
        }
    }
}

void swap_branches(Module& module, ValueId if_inst) {
    auto& regions = module.construct(if_inst).regions;
    std::swap(regions[0], regions[1]);
    std::swap(module[regions[0]].position, module[regions[1]].position);
}

void absorb_fallthroughs(Module& module, RegionId region) {
    const std::span<const RegionId> cases = module.regions(module[region].owner);
    for (size_t next = module[region].position + 1; module[module[region].last].op == Op::Fallthrough; ++next) {
        const ValueId jump = module[region].last;
        const auto& parameters = module[cases[next]].parameters;
        for (size_t index = 0; index < parameters.size(); ++index) {
            replace(module, parameters[index], module.operand(jump, index));
        }
        extract_all(module, cases[next]).reinsert(Cursor::before(jump));
    }
}

void collapse_to_block(Module& module, ValueId construct, RegionId kept) {
    assert(module[module[kept].last].op != Op::Repeat && module[module[kept].last].op != Op::Fallthrough);

    for (const RegionId region : module.regions(construct)) {
        if (region != kept) {
            extract_all(module, region);
            forward_parameters_to_undef(module, region);
        }
    }

    Region& body = module[kept];
    for (const ValueId parameter : body.parameters) {
        if (module[parameter].op != Op::Replaced) {
            replace(module, parameter, module.operand(parameter, 0));
        }
    }
    body = {.owner = construct, .first = body.first, .last = body.last};

    module[construct].op = Op::Block;
    module.note_opcode(Op::Block);
    module.set_operands(construct, {});
    module.construct(construct).regions = {kept};
    module.construct(construct).hints = {};
}

bool dissolve_block(Module& module, ValueId block) {
    const RegionId body = module.body(block);
    const ValueId last = module[body].last;
    const std::span<const ValueId> exits = module.jumps_to(block);
    if (exits.size() > 1 || (exits.size() == 1 && exits[0] != last)) {
        return false;
    }

    if (exits.empty()) {
        // Control never comes out, so the contents end in a terminator that cuts off the block and all after it.
        extract_all(module, body).reinsert(Cursor::before(block));
        return true;
    }

    const std::span<const ValueId> results = module.results(block);
    for (size_t index = 0; index < results.size(); ++index) {
        if (module[results[index]].op != Op::Replaced) {
            replace(module, results[index], module.operand(last, index));
        }
    }
    extract(module, Cursor::start(body), Cursor::before(last)).reinsert(Cursor::before(block));
    erase(module, block);
    return true;
}

}  // namespace sheen::ir
