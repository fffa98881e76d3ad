// Gives values their cells.

#include <algorithm>
#include <numeric>

#include "ir/evaluate.h"
#include "run/interp/planner.h"

namespace sheen::interp {

using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using ir::ValueId;

namespace {

constexpr uint64_t max_cells = uint64_t{1} << 22;

}  // namespace

Cells Planner::keep(std::vector<Cell> cells) {
    return plan_.cell_lists.emplace_back(std::move(cells));
}

Cells Planner::new_cells(uint64_t count) {
    if (plan_.cells.size() + count > max_cells) {
        refuse(format_text("room for more than {} scalars in an invocation", max_cells));
        is_too_large_ = true;
        count = 1;
    }
    std::vector<Cell> cells(count);
    std::iota(cells.begin(), cells.end(), static_cast<Cell>(plan_.cells.size()));
    plan_.cells.resize(plan_.cells.size() + count);
    return keep(std::move(cells));
}

Cell Planner::constant_cell(uint64_t bits) {
    const auto [place, is_new] = constants_.try_emplace(bits, static_cast<Cell>(plan_.cells.size()));
    if (is_new) {
        plan_.cells.push_back({.bits = bits, .is_constant = true});
    }
    return place->second;
}

std::optional<uint64_t> Planner::constant_bits(ValueId value) {
    const Plan::Start start = plan_.cells[cells_of(value)[0]];
    return start.is_constant ? std::optional(start.bits) : std::nullopt;
}

/// Zero for a run-time array.
uint64_t Planner::length_of(TypeId composite) {
    const ir::Type& type = module_[composite];
    if (type.kind != TypeKind::Array) {
        return type.count;
    }
    const uint64_t length = type.length ? constant_bits(module_.resolve(type.length)).value_or(0) : 0;
    return plan_.array_lengths[composite] = static_cast<uint32_t>(std::min<uint64_t>(length, UINT32_MAX));
}

/// In cells. Any size that is too large is given as the least such.
uint64_t Planner::size_of(TypeId id) {
    if (const std::optional<uint64_t> known = sizes_.get(id)) {
        return *known;
    }
    const ir::Type& type = module_[id];
    uint64_t size = 1;
    if (type.kind == TypeKind::Void) {
        size = 0;
    } else if (type.kind == TypeKind::SampledImage) {
        size = 2;
    } else if (type.kind == TypeKind::Struct) {
        size = cells_before(id, static_cast<uint32_t>(module_.types.definition(id).members.size()));
    } else if (type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix || type.kind == TypeKind::Array) {
        size = length_of(id) * size_of(type.element);
    } else if (type.kind == TypeKind::Generic) {
        const spv::Enumerant* known = spv::find(type.opcode);
        refuse(format_text("the type Op{}", known != nullptr ? known->name : "Unknown"));
    }
    size = std::min(size, max_cells + 1);
    sizes_[id] = size;
    return size;
}

uint64_t Planner::cells_before(TypeId composite, uint32_t index) {
    if (module_[composite].kind != TypeKind::Struct) {
        return index * size_of(module_[composite].element);
    }
    uint64_t count = 0;
    for (uint32_t member = 0; member < index; ++member) {
        count += size_of(module_.types.part(composite, member));
    }
    return count;
}

Operand Planner::shaped(TypeId id, Cells cells) const {
    const ir::Type& type = module_[id];
    if (type.kind == TypeKind::Matrix) {
        return {cells, type.scalar, static_cast<uint8_t>(module_[type.element].count),
                static_cast<uint8_t>(type.count)};
    }
    return type.is_scalar_or_vector() ? Operand{cells, type.scalar, static_cast<uint8_t>(type.count)} : Operand{cells};
}

Cells Planner::define(ValueId value) {
    const Cells cells = new_cells(size_of(module_[value].type));
    cells_[value] = cells;
    return cells;
}

/// The cells of all the values are consecutive.
Cells Planner::define(ir::Values values) {
    uint64_t total = 0;
    for (const ValueId value : values) {
        total += size_of(module_[value].type);
    }
    const Cells all = new_cells(total);
    Cells rest = all;
    for (const ValueId value : values) {
        const size_t size = std::min<size_t>(size_of(module_[value].type), rest.size());
        cells_[value] = rest.first(size);
        rest = rest.subspan(size);
    }
    return all;
}

/// An instruction has its cells before its first use, so only a value without a place is new here.
Cells Planner::cells_of(ValueId value) {
    ir::ValueList pending = {value};
    while (!pending.empty()) {
        const ValueId next = pending.back();
        if (cells_.get(next)) {
            pending.pop_back();
            continue;
        }
        const size_t waiting = pending.size();
        for (const ValueId operand : module_.operands(next)) {
            if (!cells_.get(operand)) {
                pending.push_back(operand);
            }
        }
        if (pending.size() == waiting) {
            const Cells cells = placeless_cells(next);
            cells_[next] = cells;
        }
    }
    return *cells_.get(value);
}

Cells Planner::cells_of(ir::Values values) {
    std::vector<Cell> all;
    for (const ValueId value : values) {
        if (layouts_.get(value).stride != 0) {
            refuse("pointers to a buffer's matrices as arguments");
        }
        const Cells cells = cells_of(value);
        if (all.size() + cells.size() > max_cells) {
            return new_cells(all.size() + cells.size());
        }
        all.insert(all.end(), cells.begin(), cells.end());
    }
    return keep(std::move(all));
}

Cells Planner::placeless_cells(ValueId value) {
    const ir::Inst& inst = module_[value];
    switch (inst.op) {
    case Op::Constant:
        return keep({constant_cell(inst.bits)});
    case Op::Literal:
        return keep({constant_cell(module_.word_of(value))});
    case Op::Composite:
    case Op::SpecConstant:
        return cells_of(module_.operands(value));
    case Op::Variable:
        return declare_global(value);
    case Op::Null:
        return new_cells(size_of(inst.type));
    case Op::Undef: {
        const Cells cells = new_cells(size_of(inst.type));
        for (const Cell cell : cells) {
            plan_.cells[cell].undefined_by = value;
        }
        return cells;
    }
    default:
        return specialize(value);
    }
}

/// Works out a specialization expression from the defaults.
Cells Planner::specialize(ValueId value) {
    if (const std::optional<Cells> cells = rearranged(value)) {
        return *cells;
    }

    std::vector<Operand> operands;
    for (const ValueId operand : module_.operands(value)) {
        operands.push_back(operand_of(operand));
    }
    const ir::Inst& inst = module_[value];
    std::vector<Cell> cells;
    if (inst.op == Op::Select && !is_too_large_) {
        for (size_t index = 0; index < operands[1].cells.size(); ++index) {
            cells.push_back(operands[plan_.cells[operands[0].component(index)].bits != 0 ? 1 : 2].cells[index]);
        }
        return keep(std::move(cells));
    }

    std::vector<ir::Numeric> numbers;
    for (const Operand& operand : operands) {
        ir::Numeric& number = numbers.emplace_back(ir::Numeric{operand.scalar, operand.rows, operand.columns});
        for (size_t index = 0; index < std::min<size_t>(number.size(), operand.cells.size()); ++index) {
            number.bits[index] = plan_.cells[operand.cells[index]].bits;
        }
    }
    const Operand shape = shaped(inst.type, {});
    ir::Numeric result{shape.scalar, shape.rows, shape.columns};
    if (!module_[inst.type].is_numeric() || !ir::evaluate(inst.op, numbers, {&result, 1})) {
        refuse(format_text("the specialization operation '{}'", ir::info(inst.op).name));
        return new_cells(size_of(inst.type));
    }
    for (uint32_t index = 0; index < result.size(); ++index) {
        cells.push_back(constant_cell(result.bits[index]));
    }
    return keep(std::move(cells));
}

std::optional<Cells> Planner::rearranged(ValueId value) {
    const ir::Inst& inst = module_[value];
    const std::span<const ValueId> operands = module_.operands(value);
    const auto start_of_part = [&](ValueId composite, std::span<const ValueId> path) {
        TypeId type = module_[composite].type;
        uint64_t start = 0;
        for (const ValueId index : path) {
            start += cells_before(type, module_.word_of(index));
            type = module_.types.part(type, module_.word_of(index));
        }
        return start;
    };

    switch (inst.op) {
    case Op::Construct:
    case Op::SampledImage:
        size_of(inst.type);  // Refuses a cooperative matrix.
        return cells_of(operands);
    case Op::CopyLogical:
        return cells_of(operands[0]);
    case Op::ImageOf:
        return cells_of(operands[0]).first(1);

    // An index can be out of range where the length of an array is a specialization constant.
    case Op::Extract: {
        const Cells whole = cells_of(operands[0]);
        const uint64_t start = start_of_part(operands[0], operands.subspan(1));
        const uint64_t size = size_of(inst.type);
        return start + size <= whole.size() ? whole.subspan(start, size) : new_cells(size);
    }
    case Op::Insert: {
        const Cells part = cells_of(operands[0]);
        const Cells whole = cells_of(operands[1]);
        const uint64_t start = start_of_part(operands[1], operands.subspan(2));
        if (start + part.size() > whole.size()) {
            return whole;
        }
        std::vector<Cell> cells(whole.begin(), whole.end());
        std::ranges::copy(part, cells.data() + start);
        return keep(std::move(cells));
    }
    case Op::Shuffle: {
        const Cells both = cells_of(operands.first(2));
        std::vector<Cell> cells;
        for (const ValueId index : operands.subspan(2)) {
            if (module_.word_of(index) < both.size()) {
                cells.push_back(both[module_.word_of(index)]);
            } else {
                cells.push_back(new_cells(1)[0]);
                plan_.cells[cells.back()].undefined_by = value;
            }
        }
        return keep(std::move(cells));
    }
    default:
        return std::nullopt;
    }
}

}  // namespace sheen::interp
