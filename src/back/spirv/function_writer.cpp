// Functions, and the instructions in them that are not control flow.

#include "back/spirv/function_writer.h"

namespace sheen::spirv {

using namespace ir;

std::vector<ValueId> FunctionWriter::write(ValueId function) {
    const Inst& inst = module_[function];
    Section& section = output_.functions;
    function_ = function;
    output_.loc = inst.loc;
    debug_info_.announce_function(section, function);

    const uint32_t control = module_.construct(function).hint_mask();
    features_.requirements.use(spv::Kind::FunctionControl, control);
    features_.note_arithmetic(inst.type);
    output_.emit(
        section, spv::Op::Function,
        {declarations_.type(inst.type), declarations_.value(function), control, declarations_.function_type(function)});
    for (const ValueId parameter : module_[module_.body(function)].parameters) {
        const TypeId type = module_[parameter].type;
        features_.note_arithmetic(type);
        output_.emit(section, spv::Op::FunctionParameter, {declarations_.type(type), declarations_.define(parameter)});
    }

    // The variables come first in the first block, wherever they stand in the IR.
    block_ = output_.new_id();
    block_is_merge_ = false;
    shortcut_.reset();
    output_.emit(section, spv::Op::Label, {block_});
    debug_info_.open_function(code_, function);
    write_region(module_.body(function));
    section.append(variables_);
    section.append(code_);
    output_.emit(section, spv::Op::FunctionEnd, {});

    output_.loc = inst.loc;
    output_.check_limit(std::exchange(variable_count_, 0), limits::local_variables, "variables in a function");
    variables_.clear();
    code_.clear();
    return std::exchange(named_, {});
}

uint32_t FunctionWriter::operand(ValueId value) {
    const Inst& inst = module_[value];
    if (inst.op == Op::SampledImage) {
        // It must be made in the block that uses it.
        if (std::exchange(made_in_block_[value], block_) != block_) {
            emit_operation(value);
        }
    } else if (inst.op == Op::Function || (inst.op == Op::Variable && !inst.parent)) {
        if (std::exchange(last_named_by_[value], function_) != function_) {
            named_.push_back(value);
        }
    }
    return declarations_.operand(value);
}

void FunctionWriter::write_operation(ValueId value) {
    const Inst& inst = module_[value];
    if (inst.op == Op::Variable) {
        write_variable(value);
    } else if (inst.op == Op::ImageOf &&
               declarations_.type(inst.type) == declarations_.type(module_[module_.operand(value, 0)].type)) {
        declarations_.alias(value, operand(module_.operand(value, 0)));
    } else if (inst.op != Op::SampledImage) {
        debug_info_.emit_line(code_, inst.loc);
        emit_operation(value);
    }
}

void FunctionWriter::write_variable(ValueId variable) {
    ++variable_count_;
    features_.note_variable(variable);
    output_.emit(variables_, spv::Op::Variable,
                 {declarations_.type(module_[variable].type), declarations_.define(variable),
                  spv::word(spv::StorageClass::Function)});
    debug_info_.describe_local(code_, variable);
}

void FunctionWriter::emit_operation(ValueId value) {
    const Inst& inst = module_[value];
    const Counterpart counterpart = info(inst.op).counterpart;
    const spv::Op opcode = inst.op == Op::Generic ? inst.generic_opcode() : counterpart.opcode;
    Values operands = module_.operands(value);
    features_.note_instruction(value);

    if (declarations_.heaps.is_reached_by(value)) {
        Words words;
        for (const ValueId argument : operands) {
            words.push_back(operand(argument));
        }
        declarations_.heaps.write(value, words, code_);
        return;
    }

    // These have an id even if they give no value.
    Words words;
    if (inst.type || inst.op == Op::Call || inst.op == Op::Extended) {
        words = {declarations_.type(inst.type), declarations_.define(value)};
    }

    if (inst.op == Op::Extended) {
        words.push_back(declarations_.instruction_set(module_.text_of(operands[0])));
        operands = operands.subspan(1);
    } else if (opcode == spv::Op::ExtInst && inst.op != Op::Generic) {
        words.push_back(declarations_.instruction_set(spv::glsl_instruction_set));
        words.push_back(spv::word(counterpart.std450));
    } else if (inst.op == Op::Access || inst.op == Op::Extract || inst.op == Op::Insert) {
        output_.check_limit(operands.size() - (inst.op == Op::Insert ? 2 : 1), limits::indices, "indices");
    }

    for (const ValueId argument : operands) {
        words.push_back(operand(argument));
    }
    output_.emit(code_, opcode, words);
}

}  // namespace sheen::spirv
