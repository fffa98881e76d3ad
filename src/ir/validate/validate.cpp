// Checks the structure of a module; type_rules.cpp has the rules of single instructions.
//
// Types and values without a place are checked once each, when they are first used, so what a pass has left behind in
// the tables does not count.

#include "ir/validate.h"

#include <algorithm>
#include <vector>

#include "ir/limits.h"
#include "ir/validate/type_rules.h"
#include "support/compiler.h"

namespace sheen::ir {
namespace {

class Validator {
public:
    Validator(const Module& module, Diagnostics& diagnostics)
        : module_(module), diagnostics_(diagnostics), notes_(module.value_count()) {}

    void run() {
        declare(module_.globals, "global", [](Op op) { return op == Op::Variable || op == Op::SpecConstant; });
        declare(module_.functions, "function", [](Op op) { return op == Op::Function; });
        if (has_bad_lists_) {
            return;
        }

        for (const ValueId global : module_.globals) {
            check_operation(global);
            for (const ValueId initialiser : module_.operands(global)) {
                may_be_named_outside_functions(initialiser, global);
            }
            check_resource(global);
        }
        for (const ValueId function : module_.functions) {
            function_ = function;
            check_function();
        }
        for (const EntryPoint& entry : module_.entry_points) {
            check_entry_point(entry);
        }
        check_recursion();
    }

private:
    struct Note {
        bool is_visible = false;  ///< For a construct: whether the walk is inside it.
        bool is_placed = false;
        bool is_listed = false;  ///< For a jump: whether its target knows of it.
        uint32_t callers = 0;
    };

    struct Call {
        ValueId caller;
        ValueId site;
    };

    /// Gives `condition`, and complains about `value` if it is false.
    bool require(bool condition, ValueId value, Complaint complaint) {
        if (!condition) {
            const Inst& inst = module_[value];
            diagnostics_.error(inst.loc ? inst.loc : module_[user_].loc, "'{}' {}", info(inst.op).name, complaint);
        }
        return condition;
    }

    bool passes(ValueId value, Complaint complaint) { return require(complaint.empty(), value, complaint); }

    void check_resource(ValueId global) {
        const Resource* resource = module_.resource_of(global);
        if (resource == nullptr) {
            return;
        }
        for (const ValueId other : {resource->counter, resource->original}) {
            const bool is_resource = notes_[other].is_placed && module_.resource_of(other) != nullptr;
            require(!other || is_resource, global, "is linked to something that is not a resource");
        }
    }

    template <typename IsRightOp>
    void declare(const std::vector<ValueId>& list, std::string_view description, IsRightOp is_right_op) {
        for (const ValueId value : list) {
            if (!is_right_op(module_[value].op) || module_[value].parent || notes_[value].is_placed) {
                diagnostics_.error(module_[value].loc,
                                   "'{}' does not belong in the module's list of {}s, or is there twice",
                                   info(module_[value].op).name, description);
                has_bad_lists_ = true;
            }
            notes_[value].is_placed = true;
            notes_[value].is_visible = true;
        }
    }

    // Types and values without a place.

    /// How deep a type nests. Pointers to structs start again, since only they can make a cycle.
    uint32_t visit_type(TypeId id, uint32_t level = 0) {
        if (type_depths_[id] != 0 || !id) {
            return type_depths_[id];
        }
        type_depths_[id] = max_type_depth + 1;  // What a type that holds itself will find.
        if (level > max_type_depth) {
            return type_depths_[id];
        }

        const Type& type = module_[id];
        uint32_t depth = 0;
        if (type.kind == TypeKind::Struct) {
            for (const Member& member : module_.types.definition(id).members) {
                depth = std::max(depth, visit_type(member.type, level + 1));
            }
        } else if (type.kind == TypeKind::Pointer && type.storage == spv::StorageClass::PhysicalStorageBuffer &&
                   module_[type.element].kind == TypeKind::Struct) {
            new_pointees_.push_back(type.element);
        } else {
            depth = visit_type(type.element, level + 1);
            for (const ValueId operand : type.operands) {
                const bool is_type = module_[operand].op == Op::TypeName;
                depth = std::max(
                    depth, visit_type(is_type ? module_.type_named_by(operand) : module_[operand].type, level + 1));
            }
        }
        new_types_.push_back(id);
        return type_depths_[id] = depth + 1;
    }

    void use_type(TypeId type) {
        require(visit_type(type) <= max_type_depth, user_, "has a type that holds itself, or nests too deep");
    }

    void check_type(TypeId id) {
        const Type& type = module_[id];
        const Type& element = module_[type.element];
        check_decorations(type.decorations, user_);
        switch (type.kind) {
        case TypeKind::Matrix:
            require(is_float(type.scalar), user_, "has a matrix type whose components are not floats");
            break;
        case TypeKind::Array:
            if (type.specialized_stride) {
                use_module_values({type.specialized_stride}, user_);
            }
            if (type.length) {
                const Inst& length = module_[module_.resolve(type.length)];
                use_value(module_.resolve(type.length), user_);
                require(!length.parent && module_[length.type].kind == TypeKind::Scalar &&
                            is_integer(module_[length.type].scalar) && length.op != Op::Undef &&
                            (length.op != Op::Constant || (length.bits != 0 && length.bits <= UINT32_MAX)),
                        user_, "has an array type whose length is not a positive constant");
            }
            [[fallthrough]];
        case TypeKind::Pointer:
            require(bool(type.element), user_, "has an array of, or a pointer to, void");
            break;
        case TypeKind::Struct:
            for (const Member& member : module_.types.definition(id).members) {
                require(bool(member.type), user_, "has a struct type with a void member");
                check_decorations(member.decorations, user_);
            }
            break;
        case TypeKind::Image:
            require(element.kind == TypeKind::Scalar, user_, "has an image type whose sampled type is not a scalar");
            break;
        case TypeKind::SampledImage:
            require(element.kind == TypeKind::Image, user_, "has a sampled image type that holds no image");
            break;
        default:
            use_module_values(type.operands, user_);
            break;
        }
    }

    void check_placeless(ValueId value) {
        const Inst& inst = module_[value];
        use_type(inst.op == Op::TypeName ? module_.type_named_by(value) : inst.type);
        if (inst.op == Op::Undef || inst.op == Op::Null) {
            require(bool(inst.type), value, "needs a type");
        } else if (inst.op == Op::Composite) {
            use_module_values(module_.operands(value), value);
            passes(value, check_parts(module_, inst.type, module_.operands(value)));
        } else if (!inst.is(Trait::Interned)) {
            const bool is_pure =
                !inst.traits().has({Trait::Reads, Trait::Writes, Trait::Convergent, Trait::Terminator});
            check_decorations(module_.decorations_of(value), value);
            if (require(is_pure && inst.type, value, "cannot be a specialization expression") &&
                use_module_values(module_.operands(value), value)) {
                passes(value, check_types(module_, value));
            }
        }
    }

    /// Checks all that has been used for the first time, and all that it uses in turn.
    void check_new_things() {
        const auto take = [](auto& list) {
            const auto last = list.back();
            list.pop_back();
            return last;
        };
        for (;;) {
            if (!new_pointees_.empty()) {
                use_type(take(new_pointees_));
            } else if (!new_types_.empty()) {
                check_type(take(new_types_));
            } else if (!new_values_.empty()) {
                check_placeless(take(new_values_));
            } else {
                return;
            }
        }
    }

    bool use_value(ValueId value, ValueId user) {
        const Inst& inst = module_[value];
        if (notes_[value].is_visible && (!inst.is(Trait::HasRegions) || inst.op == Op::Function)) {
            return true;
        }
        if (!require(inst.op != Op::Replaced, user, "uses an instruction that was deleted") ||
            !require(!inst.parent && !inst.is(Trait::Distinct) && !inst.is(Trait::HasRegions), user,
                     "uses a value that is not in scope")) {
            return false;
        }
        notes_[value].is_visible = true;
        new_values_.push_back(value);
        return true;
    }

    /// The passes look only in functions for the uses of an invocation's own variables.
    bool may_be_named_outside_functions(ValueId value, ValueId user) {
        using enum spv::StorageClass;
        const spv::StorageClass storage = module_.type_of(value).storage;
        return require(
            module_[value].op != Op::Variable || (storage != Private && storage != Input && storage != Output), user,
            "names a private, input or output variable, which only code may do");
    }

    bool use_module_values(Values values, ValueId user) {
        return std::ranges::all_of(values, [&](ValueId value) {
            value = module_.resolve(value);
            return require(!module_[value].parent, user, "needs a constant, not a value of a function") &&
                   use_value(value, user) && may_be_named_outside_functions(value, user);
        });
    }

    /// For what follows a decoration or an execution mode. The grammar may not know it, and then anything goes.
    void check_parameters_of(const spv::Enumerant* enumerant, Values operands, ValueId user) {
        if (use_module_values(operands, user) && enumerant != nullptr) {
            if (const Complaint complaint = check_operand_kinds(module_, operands, OperandKinds(enumerant));
                !complaint.empty()) {
                diagnostics_.error(module_[user].loc, "'{}' {}", enumerant->name, complaint);
            }
        }
    }

    void check_decorations(std::span<const Decoration> decorations, ValueId user) {
        for (const Decoration& decoration : decorations) {
            check_parameters_of(spv::find(decoration.kind), decoration.operands, user);
        }
    }

    // Code. What is not inlined stays out of the frames that recurse over constructs.

    /// Checks the type, decorations and operands of anything with a place. Gives whether all are sound.
    bool check_uses(ValueId value) {
        const size_t errors_before = diagnostics_.error_count();
        user_ = value;
        use_type(module_[value].type);
        check_decorations(module_.decorations_of(value), value);
        for (const ValueId operand : module_.operands(value)) {
            if (use_value(operand, value) && module_[operand].parent) {
                require(bool(module_[operand].type), value, "uses an instruction that gives no value");
            }
        }
        check_new_things();
        return diagnostics_.error_count() == errors_before;
    }

    SHEEN_NOINLINE void check_operation(ValueId value) {
        if (check_uses(value) && passes(value, check_types(module_, value)) && module_[value].op == Op::Call) {
            calls_.push_back({function_, value});
            ++notes_[module_.operand(value, 0)].callers;
        }
    }

    void check_function() {
        check_uses(function_);
        if (require(module_.regions(function_).size() == 1, function_, "has the wrong number of regions")) {
            check_regions(function_);
        }
    }

    void check_regions(ValueId owner) {
        const Construct& construct = module_.construct(owner);
        for (const ValueId jump : construct.jumps) {
            notes_[jump].is_listed |= module_[jump].target() == owner;
        }

        notes_[owner].is_visible = true;
        for (uint32_t position = 0; position < construct.regions.size(); ++position) {
            const Region& region = module_[construct.regions[position]];
            require(region.owner == owner && region.position == position, owner, "has a region that belongs elsewhere");
            check_parameters(construct.regions[position]);
            check_instructions(construct.regions[position]);
        }
        notes_[owner].is_visible = owner == function_;
    }

    SHEEN_NOINLINE void check_parameters(RegionId id) {
        const Region& region = module_[id];
        const Op owner = module_[region.owner].op;
        require(region.parameters.empty() || (owner != Op::Block && owner != Op::If), region.owner,
                "takes no parameters");
        for (const ValueId parameter : region.parameters) {
            const Inst& inst = module_[parameter];
            if (!require(inst.op == Op::Parameter && inst.parent == id && inst.type, region.owner,
                         "has a parameter that is void, deleted or of another region") ||
                !check_uses(parameter)) {
                continue;
            }
            if (owner == Op::Function) {
                require(inst.operand_count == 0, parameter, "of a function has no initial value");
            } else {
                require(have_types_of(module_.operands(parameter), {parameter}), parameter,
                        "needs an initial value of its type");
            }
        }
    }

    void set_visible(Values values, bool is_visible) {
        for (const ValueId value : values) {
            notes_[value].is_visible = is_visible;
        }
    }

    /// A construct's results, or the instruction itself.
    Values values_defined_by(const ValueId& value) const {
        return module_[value].is(Trait::HasRegions) ? Values(module_.results(value)) : Values(&value, 1);
    }

    void check_instructions(RegionId id) {
        const Region& region = module_[id];
        set_visible(region.parameters, true);

        ValueId previous;
        for (ValueId value = region.first; value; value = module_[value].next) {
            const Inst& inst = module_[value];
            if (!require(inst.parent == id && inst.previous == previous && !notes_[value].is_placed, value,
                         "is not linked properly into its region")) {
                break;
            }
            notes_[value].is_placed = true;
            require(!module_[previous].is(Trait::Terminator), value, "follows the terminator of its region");
            check_instruction(value);
            set_visible(values_defined_by(value), true);
            previous = value;
        }
        if (require(region.last == previous, region.owner, "has a region whose last instruction is not at its end")) {
            require(module_[previous].is(Trait::Terminator), region.owner, "has a region without a terminator");
        }

        for (ValueId value = previous; value; value = module_[value].previous) {
            set_visible(values_defined_by(value), false);
        }
        set_visible(region.parameters, false);
    }

    void check_instruction(ValueId value) {
        const Inst& inst = module_[value];
        require(module_.may_hold(inst.op), value, "has an opcode that the module has not noted");
        if (is_in(inst.op, {Family::Value, Family::Declaration}) && inst.op != Op::Variable) {
            require(false, value, "cannot stand in a region");
        } else if (inst.is(Trait::HasRegions)) {
            check_construct(value);
            check_regions(value);
        } else if (inst.is(Trait::Jump)) {
            check_jump(value);
        } else {
            check_operation(value);
        }
    }

    SHEEN_NOINLINE void check_construct(ValueId value) {
        const Inst& inst = module_[value];
        for (const ValueId result : module_.results(value)) {
            const Inst& slot = module_[result];
            if (require(slot.op == Op::Result && slot.owner() == value && slot.parent == inst.parent && slot.type,
                        value, "has a result that is void, deleted or of another construct")) {
                check_uses(result);
            }
        }
        if (!check_uses(value)) {
            return;
        }

        const Type& operand = module_.type_of(inst.operand_count == 1 ? module_.operand(value, 0) : ValueId());
        const bool is_scalar =
            operand.kind == TypeKind::Scalar && module_[module_.operand(value, 0)].op != Op::Function;
        if (inst.op == Op::Switch) {
            if (require(is_scalar && is_integer(operand.scalar), value, "needs one integer as its selector")) {
                check_cases(value, operand.scalar);
            }
            return;
        }
        if (inst.op == Op::If) {
            require(is_scalar && operand.scalar == Scalar::Bool, value, "needs one bool as its condition");
        } else {
            require(inst.operand_count == 0, value, "takes no operands");
        }
        require(module_.regions(value).size() == (inst.op == Op::If ? 2 : 1), value, "has the wrong number of regions");
    }

    void check_cases(ValueId switch_inst, Scalar selector) {
        SmallVector<uint64_t, 32> values;
        size_t defaults = 0;
        for (const RegionId region : module_.regions(switch_inst)) {
            values.append(module_[region].case_values);
            defaults += module_[region].is_default ? 1 : 0;
        }
        std::ranges::sort(values);
        require(defaults == 1, switch_inst, "needs exactly one default");
        require(std::ranges::adjacent_find(values) == values.end(), switch_inst, "lists a value twice");
        require(values.empty() || truncate_to(selector, values.back()) == values.back(), switch_inst,
                "lists a value that its selector cannot hold");
    }

    bool have_types_of(Values arguments, Values receivers) const {
        return std::ranges::equal(arguments, receivers, [&](ValueId argument, ValueId receiver) {
            return module_[argument].type == module_[receiver].type && module_[argument].op != Op::Function;
        });
    }

    SHEEN_NOINLINE void check_jump(ValueId jump) {
        const Inst& inst = module_[jump];
        const ValueId target = inst.target();
        const Op target_op = module_[target].op;
        const bool is_inside = target_op == Op::Function ? target == function_ : notes_[target].is_visible;
        if (!check_uses(jump) || !require(!inst.type, jump, "gives no value") ||
            !require(module_[target].is(Trait::HasRegions) && is_inside, jump, "is not inside its target") ||
            !require(notes_[jump].is_listed, jump, "is missing from the jumps of its target") ||
            !require((inst.op == Op::Return) == (target_op == Op::Function), jump,
                     inst.op == Op::Return ? "must leave a function" : "needs a construct around it")) {
            return;
        }

        const Values arguments = module_.operands(jump);
        const Region& region = module_[inst.parent];
        if (inst.op == Op::Return) {
            require(module_[target].type ? have_types_of(arguments, {target}) : arguments.empty(), jump,
                    "does not give what its function returns");
        } else if (inst.op == Op::Exit) {
            require(have_types_of(arguments, module_.results(target)), jump,
                    "has arguments that do not match the results of its target");
        } else if (inst.op == Op::Repeat) {
            if (require(target_op == Op::Loop && region.owner == target, jump, "must end the loop's own region")) {
                require(have_types_of(arguments, region.parameters), jump,
                        "has arguments that do not match the parameters of its loop");
            }
        } else if (require(target_op == Op::Switch && region.owner == target &&
                               region.position + 1 < module_.regions(target).size(),
                           jump, "must end the own region of a case that is not the last")) {
            require(have_types_of(arguments, module_[module_.regions(target)[region.position + 1]].parameters), jump,
                    "has arguments that do not match the parameters of the next case");
        }
    }

    // The whole module.

    void check_entry_point(const EntryPoint& entry) {
        const ValueId function = user_ = entry.function;
        if (!require(module_[function].op == Op::Function && notes_[function].is_placed, function,
                     "is an entry point, but not a function of the module")) {
            return;
        }
        require(!module_[function].type && module_[module_.body(function)].parameters.empty(), function,
                "is an entry point, so it can neither take nor return values");
        for (const ExecutionMode& mode : entry.modes) {
            check_parameters_of(spv::find(mode.kind), mode.operands, function);
        }
        for (const ValueId global : entry.interface) {
            require(module_[global].op == Op::Variable && notes_[global].is_visible, function,
                    "has something in its interface that is not a global variable");
        }
        check_new_things();
    }

    /// Takes away functions that nothing calls until only cycles, and what they call, are left.
    void check_recursion() {
        std::ranges::stable_sort(calls_, {}, &Call::caller);
        std::vector<ValueId> uncalled = module_.functions;
        std::erase_if(uncalled, [&](ValueId function) { return notes_[function].callers != 0; });
        while (!uncalled.empty()) {
            const ValueId caller = uncalled.back();
            uncalled.pop_back();
            auto call = std::ranges::lower_bound(calls_, caller, {}, &Call::caller);
            for (; call != calls_.end() && call->caller == caller; ++call) {
                const ValueId callee = module_.operand(call->site, 0);
                if (--notes_[callee].callers == 0) {
                    uncalled.push_back(callee);
                }
            }
        }

        // Following callers from any function that is left must come round to one in a cycle.
        SideTable<ValueId, Call> call_into;
        ValueId function;
        for (const Call& call : calls_) {
            if (notes_[call.caller].callers != 0) {
                call_into[module_.operand(call.site, 0)] = call;
                function = call.caller;
            }
        }
        if (function) {
            for (size_t step = 0; step < module_.functions.size(); ++step) {
                function = call_into[function].caller;
            }
            require(false, call_into[function].site, "is recursive");
        }
    }

    const Module& module_;
    Diagnostics& diagnostics_;
    SideTable<ValueId, Note> notes_;
    SideTable<TypeId, uint32_t> type_depths_;
    std::vector<TypeId> new_pointees_;
    std::vector<TypeId> new_types_;
    std::vector<ValueId> new_values_;
    std::vector<Call> calls_;
    ValueId function_;
    ValueId user_;  ///< Takes the blame for types, and for values that have no location.
    bool has_bad_lists_ = false;
};

}  // namespace

bool validate(const Module& module, Diagnostics& diagnostics) {
    const size_t errors_before = diagnostics.error_count();
    Validator(module, diagnostics).run();
    return diagnostics.error_count() == errors_before;
}

}  // namespace sheen::ir
