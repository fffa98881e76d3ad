#include "front/hlsl/check/calls.h"

#include "front/hlsl/check/conversions.h"
#include "front/hlsl/check/places.h"
#include "front/hlsl/check/references.h"
#include "front/hlsl/declare/pixel_inputs.h"

namespace sheen::hlsl {
namespace {

/// Null unless the opcode declares a constant, which is no instruction of a function.
Expr* emit_constant(Unit& unit, spv::Op opcode, const Type* type, Exprs operands) {
    ir::Module& module = unit.module;
    if (opcode == spv::Op::ConstantNull || opcode == spv::Op::ConstantFalse) {
        return unit.zero(type);
    }
    if (opcode == spv::Op::ConstantTrue && type->is_scalar(Scalar::Bool)) {
        return unit.tree.constant(type, module.boolean(true));
    }
    if (opcode == spv::Op::ConstantComposite) {
        return unit.tree.construct(type, operands);
    }
    const auto is_literal_word = [](const Expr* operand) { return operand->type->is(TypeKind::Void); };
    if (opcode == spv::Op::Constant && type->is(TypeKind::Scalar) && !operands.empty() &&
        std::ranges::all_of(operands, is_literal_word)) {
        const uint64_t high = operands.size() > 1 ? module.word_of(operands[1]->value()) : 0;
        const uint64_t bits = ir::truncate_to(type->scalar, high << 32 | module.word_of(operands[0]->value()));
        return unit.tree.constant(type, module.constant(type->scalar, bits));
    }
    const spv::Enumerant* row = spv::find(opcode);
    if (row != nullptr && (row->name.starts_with("Constant") || row->name.starts_with("SpecConstant"))) {
        return unit.refuse("a 'vk::ext_instruction' that declares a constant in this way is not supported");
    }
    return nullptr;
}

/// A call to a function that `vk::ext_instruction` defines.
Expr* emit_instruction(Unit& unit, const Routine& callee, const Attribute& instruction, Exprs arguments) {
    front::TreeBuilder& tree = unit.tree;
    state_requirements(unit, callee.result.attributes);
    state_requirements(unit, callee.result.type);
    ExprList operands;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = callee.parameters[index];
        const bool is_reference = parameter.attribute("vk::ext_reference") != nullptr;
        Expr* argument = arguments[index];
        if (is_reference) {
            note_change(unit, argument);
        }
        Expr* operand = nullptr;
        if (is_resource(argument->type) && object_of(argument->type, ObjectKind::Range) == nullptr) {
            // An instruction takes the descriptor, not a handle.
            Expr* descriptor = unit.resources.place_of(argument);
            operand = is_reference ? tree.address_of(descriptor) : descriptor;
        } else if (holds_resources(parameter.type)) {
            return unit.refuse("passing a struct or an array of resources to a 'vk::ext_instruction' is not supported");
        } else {
            operand = is_reference ? tree.address_of(argument) : convert_implicitly(unit, argument, parameter.type);
        }
        if (parameter.attribute("vk::ext_literal") != nullptr && (operand = tree.as_literal(operand)) == nullptr) {
            return unit.error("argument {} of '{}' must be a constant of at most 32 bits", index + 1,
                              unit.text(callee.result.name));
        }
        operands.push_back(operand);
    }
    const uint32_t number = number_in(unit, instruction);
    const std::string_view set = instruction.arguments.size() > 1 ? text_in(unit, instruction, 1) : "";
    if (Expr* constant =
            set.empty() ? emit_constant(unit, static_cast<spv::Op>(number), callee.result.type, operands) : nullptr) {
        return constant;
    }
    return set.empty() ? tree.operation(static_cast<spv::Op>(number), callee.result.type, operands)
                       : tree.extended(set, number, callee.result.type, operands);
}

/// Builds the arguments of a call from left to right, and the copies back that follow it.
class Arguments {
public:
    Arguments(Unit& unit, Steps& steps) : unit_(unit), steps_(steps) {}

    void pass(Expr* argument, const Variable& parameter, bool is_read) {
        front::TreeBuilder& tree = unit_.tree;
        if (parameter.type->holds.has(front::Holds::Opaque)) {
            passed.push_back(tree.address_of(steps_.place(argument)));
            return;
        }
        if (parameter.passing == front::Passing::In) {
            passed.push_back(steps_.value(convert_implicitly(unit_, argument, parameter.type)));
            return;
        }

        if (derives_from(argument->type, parameter.type)) {
            argument = upcast(unit_, argument, parameter.type);
        }
        const bool is_kept = is_assignable(unit_, argument);
        const Variable* root = root_variable(argument);
        Expr* target = is_kept ? stabilise(unit_, steps_, argument) : argument;
        Expr* copy = steps_.place(tree.scratch(parameter.type));

        // What the callee leaves unwritten keeps its value, as with DXC, where reading that costs nothing.
        if (is_read || (root != nullptr && (!root->is_global() || root->storage == spv::StorageClass::Private))) {
            steps_.run(tree.assign(copy, convert(unit_, target, parameter.type)));
        }
        if (is_kept) {
            copies_back.push_back(store(unit_, target, convert(unit_, copy, argument->type)));
        }
        passed.push_back(tree.address_of(copy));
    }

    /// Passes a local itself. Only a copy could tell, and copying a large one is slow.
    void pass_local(Expr* local) {
        note_change(unit_, local);
        passed.push_back(unit_.tree.address_of(local));
    }

    /// The callee is a copy that works on the place itself.
    void pass_indices(const Expr* place) {
        for (Expr* index : indices_of(unit_, place)) {
            indices.push_back(steps_.value(index));
        }
    }

    ExprList indices;
    ExprList passed;
    ExprList copies_back;

private:
    Unit& unit_;
    Steps& steps_;
};

}  // namespace

bool check_argument(Unit& unit, const Parameter& parameter, const Expr* argument) {
    if (parameter.has(Modifier::GroupShared) && !is_argument_in_place(unit, parameter, argument)) {
        unit.error_at(argument->loc, "the argument of a groupshared parameter must be in groupshared memory");
        return false;
    }
    // DXC does not ask for a place where only the type of the result is wanted.
    const bool needs_place = parameter.has(Modifier::Out) && !holds_resources(parameter.type) && !unit.is_unevaluated;
    return !needs_place || check_assignable(unit, argument);
}

bool runs_backwards(const Unit& unit, Exprs arguments) {
    const auto may_have_effect = [](const Expr* argument) {
        return argument != nullptr && argument->cost == Expr::must_not_speculate;
    };
    return unit.rules.evaluates_arguments_backwards && std::ranges::any_of(arguments, may_have_effect);
}

Expr* emit_call(Unit& unit, Routine& declared, Expr* object, Exprs arguments, size_t given_count) {
    Routine& callee = copy_for_inputs(unit, declared, arguments);
    if (const Attribute* instruction = callee.result.attribute("vk::ext_instruction")) {
        return emit_instruction(unit, callee, *instruction, arguments);
    }
    front::Function* function = unit.function_of(callee);
    if (unit.routine != nullptr) {
        unit.routine->function->calls.push_back({function, unit.tree.loc});
    } else {
        unit.initialisers.note_call({function, unit.tree.loc});
    }

    // Arguments by value have been read before the callee runs, so only two by reference can be the same variable.
    const auto is_sole_reference = [&](const Expr* argument, const Type* type) {
        constexpr size_t max_compared = 64;
        if (arguments.size() > max_compared || !argument->is(ExprKind::Variable) || argument->variable->is_global() ||
            argument->type != type || !is_assignable(unit, argument)) {
            return false;
        }
        const auto shares_root = [&](const Expr* other) {
            return other != nullptr && root_variable(other) == argument->variable;
        };
        return std::ranges::count_if(arguments, shares_root) + (shares_root(object) ? 1 : 0) == 1;
    };

    Steps steps(unit.tree);
    Arguments built(unit, steps);
    const auto pass = [&](Expr* argument, const Variable& parameter, bool is_read) {
        if (parameter.passing != front::Passing::In && is_sole_reference(argument, parameter.type)) {
            built.pass_local(argument);
        } else {
            built.pass(argument, parameter, is_read);
        }
    };
    if (callee.object_place() != nullptr) {
        built.pass_indices(object);
    } else if (callee.self != nullptr) {
        pass(object, *callee.self, true);
    }

    ExprList evaluated(arguments);
    for (size_t index = runs_backwards(unit, arguments) ? callee.parameters.size() : 0; index-- > 0;) {
        const Variable* parameter = callee.parameters[index].variable;
        const bool is_in_place = !callee.places.empty() && callee.places[1 + index] != nullptr;
        if (parameter != nullptr && parameter->passing == front::Passing::In && !is_in_place &&
            !parameter->type->holds.has(front::Holds::Opaque)) {
            evaluated[index] = steps.value(convert_implicitly(unit, arguments[index], parameter->type));
        }
    }
    for (size_t index = 0; index < callee.parameters.size(); ++index) {
        const Parameter& parameter = callee.parameters[index];
        if (!callee.places.empty() && callee.places[1 + index] != nullptr) {
            built.pass_indices(arguments[index]);
        } else if (parameter.variable != nullptr) {
            pass(evaluated[index], *parameter.variable, parameter.has(Modifier::In) || index >= given_count);
        }
    }

    ExprList passed = built.indices;
    passed.append(built.passed);
    Expr* result = unit.tree.call_with(function, passed);
    if (!built.copies_back.empty()) {
        result = steps.value(result);
        for (Expr* copy : built.copies_back) {
            steps.run(copy);
        }
    }
    return steps.finish(result);
}

}  // namespace sheen::hlsl
