// Addresses, loads, stores and atomic operations. A read out of range gives zero, and a write there is dropped.

#include <bit>
#include <cstring>

#include "run/interp/lane_loops.h"

namespace sheen::interp {

using ir::Op;

namespace {

static_assert(std::endian::native == std::endian::little, "buffers are read as the low bytes of a word");

uint64_t read(const std::byte* memory, ir::Scalar scalar) {
    uint64_t bits = 0;
    if (memory != nullptr) {
        std::memcpy(&bits, memory, bytes_of(scalar));
    }
    return scalar == ir::Scalar::Bool && bits != 0 ? 1 : bits;
}

void write(std::byte* memory, ir::Scalar scalar, uint64_t bits) {
    if (memory != nullptr) {
        std::memcpy(memory, &bits, bytes_of(scalar));
    }
}

/// What an atomic operation leaves in memory. `value` and `comparator` are those of its operands that it has.
uint64_t updated(const ir::Inst& inst, ir::Scalar scalar, uint64_t old, uint64_t value, uint64_t comparator) {
    // clang-format off
    switch (inst.op) {
    case Op::AtomicLoad:            return old;
    case Op::AtomicStore:
    case Op::AtomicExchange:        return value;
    case Op::AtomicCompareExchange: return old == comparator ? value : old;
    case Op::AtomicIIncrement:      return combine(Op::IAdd, scalar, old, 1);
    case Op::AtomicIDecrement:      return combine(Op::ISub, scalar, old, 1);
    case Op::AtomicIAdd:            return combine(Op::IAdd, scalar, old, value);
    case Op::AtomicISub:            return combine(Op::ISub, scalar, old, value);
    case Op::AtomicSMin:            return combine(Op::SMin, scalar, old, value);
    case Op::AtomicUMin:            return combine(Op::UMin, scalar, old, value);
    case Op::AtomicSMax:            return combine(Op::SMax, scalar, old, value);
    case Op::AtomicUMax:            return combine(Op::UMax, scalar, old, value);
    case Op::AtomicAnd:             return combine(Op::BitAnd, scalar, old, value);
    case Op::AtomicOr:              return combine(Op::BitOr, scalar, old, value);
    case Op::AtomicXor:             return combine(Op::BitXor, scalar, old, value);
    default:                        break;
    }
    switch (inst.generic_opcode()) {
    case spv::Op::AtomicFMinEXT:    return combine(Op::FMin, scalar, old, value);
    case spv::Op::AtomicFMaxEXT:    return combine(Op::FMax, scalar, old, value);
    default:                        return combine(Op::FAdd, scalar, old, value);
    }
    // clang-format on
}

}  // namespace

const run::Binding& Interpreter::binding_at(uint64_t address) const {
    const uint64_t resource = address >> address::resource_shift;
    const uint64_t element = (address >> address::element_shift) % address::max_elements;
    return resource < bindings_.size() && element < bindings_[resource].size() ? bindings_[resource][element]
                                                                               : unbound_;
}

/// Null if the field is not wholly inside its buffer or image.
std::byte* Interpreter::memory_at(Space space, uint64_t address, Field field) const {
    const run::Binding& binding = binding_at(address);
    run::Buffer* bytes = space == Space::Texel && binding.image != nullptr ? &binding.image->bytes : binding.buffer;
    const uint64_t offset = uint64_t{static_cast<uint32_t>(address)} + field.offset;
    return bytes != nullptr && offset + bytes_of(field.scalar) <= bytes->size() ? bytes->data() + offset : nullptr;
}

/// What is undefined reads as zero. Without an origin, the cells are defined zeros.
void Interpreter::make_undefined(Cells cells, ir::ValueId origin) {
    for (const Cell cell : cells) {
        values_.fill(cell, 0);
        if (options_.report_undefined) {
            origins_.fill(cell, origin.index());
        }
    }
}

/// For a step that follows the pointer in its first operand.
void Interpreter::require_in_range(const Step& step) {
    if (!options_.report_out_of_range || fault_) {
        return;
    }
    for (const uint32_t lane : active_.without(helpers_)) {
        const uint64_t address = values_.get(step.operands[0].cells[0], lane);
        const auto is_outside = [&](Field field) { return memory_at(step.space, address, field) == nullptr; };
        if (address == address::nowhere ||
            (step.space == Space::Buffer && std::ranges::any_of(step.fields, is_outside))) {
            fault_ = Diagnostic{.loc = module_[step.inst].loc, .message = "an index is out of range"};
            return;
        }
    }
}

void Interpreter::run_access(const Step& step) {
    compute_lanes(step, [&](uint32_t lane, std::span<uint64_t> result) {
        const uint64_t base = values_.get(step.operands[0].cells[0], lane);
        uint64_t address = base + step.offset;
        bool is_in_range = base != address::nowhere;
        for (size_t position = 0; position < step.strides.size(); ++position) {
            const Operand& operand = step.operands[position + 1];
            const uint64_t bits = values_.get(operand.cells[0], lane);
            const uint64_t index = ir::is_signed(operand.scalar) ? ir::sign_extend(operand.scalar, bits) : bits;
            is_in_range = is_in_range && index < step.strides[position].count;
            address += index * step.strides[position].size;
        }
        result[0] = is_in_range ? address : address::nowhere;
    });
}

void Interpreter::run_load(const Step& step) {
    const Cell pointer = step.operands[0].cells[0];
    const Cells result = step.result.cells;
    require_defined(step, step.operands[0].cells, active_.without(helpers_), "decides an address");
    require_in_range(step);
    if (fault_) {
        return;
    }

    if (step.space == Space::Lane || step.space == Space::Shared) {
        for (size_t index = 0; index < result.size(); ++index) {
            gather(step, result[index], values_.varies(pointer), [&](uint32_t lane) {
                const uint64_t address = values_.get(pointer, lane);
                return address != address::nowhere ? std::optional(static_cast<Cell>(address + index)) : std::nullopt;
            });
        }
        return;
    }

    compute_lanes(step, [&](uint32_t lane, std::span<uint64_t> bits) {
        const uint64_t address = values_.get(pointer, lane);
        for (size_t index = 0; index < bits.size(); ++index) {
            const Field field = step.fields[index];
            if (step.space != Space::Handle) {
                bits[index] = read(memory_at(step.space, address, field), field.scalar);
            } else {
                const uint64_t elements = uint64_t{field.offset} << address::element_shift;
                bits[index] = address == address::nowhere ? address : address + elements;
            }
        }
    });
}

void Interpreter::run_store(const Step& step) {
    const Cell pointer = step.operands[0].cells[0];
    const Cells value = step.operands[1].cells;
    const LaneSet writers = active_.without(helpers_);
    require_defined(step, step.operands[0].cells, writers, "decides an address");
    require_in_range(step);
    if (step.space == Space::Lane || step.space == Space::Shared) {
        return store_cells(step);
    }

    require_defined(step, value, writers, "reaches a buffer");
    if (fault_) {
        return;
    }
    for (const uint32_t lane : writers) {
        for (size_t index = 0; index < step.fields.size(); ++index) {
            const Field field = step.fields[index];
            write(memory_at(step.space, values_.get(pointer, lane), field), field.scalar,
                  values_.get(value[index], lane));
        }
    }
}

void Interpreter::store_cells(const Step& step) {
    const Cell pointer = step.operands[0].cells[0];
    const Cells value = step.operands[1].cells;

    const auto store_in = [&](Bank& bank, auto noted) {
        for (const uint32_t lane : active_) {
            const uint64_t address = values_.get(pointer, lane);
            for (size_t index = 0; address != address::nowhere && index < value.size(); ++index) {
                const auto cell = static_cast<Cell>(address + index);
                if (step.space == Space::Shared) {
                    bank.fill(cell, noted(bank.get(value[index], lane)));
                } else {
                    bank.set(cell, lane, noted(bank.get(value[index], lane)));
                }
            }
        }
    };

    if (options_.report_undefined) {
        const uint64_t store = uint64_t{step.inst.index()} << 32;
        store_in(origins_, [&](uint64_t origin) { return origin != 0 ? store | static_cast<uint32_t>(origin) : 0; });
    }

    const uint64_t address = values_.get(pointer, 0);
    if (step.space == Space::Shared || values_.varies(pointer) || address == address::nowhere) {
        return store_in(values_, std::identity());
    }
    for (size_t index = 0; index < value.size(); ++index) {
        if (active_ == alive_) {
            values_.copy(static_cast<Cell>(address + index), value[index]);
        } else {
            values_.merge(static_cast<Cell>(address + index), value[index], active_);
        }
    }
}

/// The lanes take their turns in order. A helper reads, but changes nothing.
void Interpreter::run_atomic(const Step& step) {
    const Field field = step.fields[0];
    const Cell pointer = step.operands[0].cells[0];
    const Cell last = step.operands.back().cells[0];
    const Cell value = step.op == Op::AtomicCompareExchange ? step.operands[4].cells[0] : last;
    const bool is_in_cells = step.space == Space::Lane || step.space == Space::Shared;
    for (const Operand& operand : step.operands) {
        require_defined(step, operand.cells, active_.without(helpers_), "reaches an atomic operation");
    }
    require_in_range(step);
    if (fault_) {
        return;
    }

    const auto take_turn = [&](uint32_t lane) {
        const uint64_t address = values_.get(pointer, lane);
        if (address == address::nowhere) {
            return std::pair<uint64_t, uint64_t>();
        }
        const auto cell = static_cast<Cell>(address);
        std::byte* memory = is_in_cells ? nullptr : memory_at(step.space, address, field);
        const uint64_t old = is_in_cells ? values_.get(cell, lane) : read(memory, field.scalar);
        const uint64_t origin = is_in_cells && options_.report_undefined ? origins_.get(cell, lane) : 0;
        const uint64_t bits =
            updated(module_[step.inst], field.scalar, old, values_.get(value, lane), values_.get(last, lane));

        if (step.space == Space::Shared) {
            values_.fill(cell, bits);
        } else if (step.space == Space::Lane) {
            values_.set(cell, lane, bits);
        } else if (!helpers_.has(lane)) {
            write(memory, field.scalar, bits);
        }
        if (origin != 0 && (step.op == Op::AtomicStore || step.op == Op::AtomicExchange)) {
            origins_.fill(cell, 0);
        }
        return std::pair(old, origin);
    };

    const Cells result = step.result.cells;
    uint64_t* olds = result.empty() ? nullptr : values_.overwrite(result[0]);
    uint64_t* origins = result.empty() || !options_.report_undefined ? nullptr : origins_.overwrite(result[0]);
    for (const uint32_t lane : active_) {
        const auto [old, origin] = take_turn(lane);
        if (olds != nullptr) {
            olds[lane] = old;
        }
        if (origins != nullptr) {
            origins[lane] = origin;
        }
    }
}

void Interpreter::run_array_length(const Step& step) {
    compute_lanes(step, [&](uint32_t lane, std::span<uint64_t> result) {
        const run::Buffer* buffer = binding_at(values_.get(step.operands[0].cells[0], lane)).buffer;
        const uint64_t size = buffer != nullptr ? buffer->size() : 0;
        result[0] = size > step.offset ? (size - step.offset) / step.strides[0].size : 0;
    });
}

void Interpreter::run_interpolate_at_offset(const Step& step) {
    const Operand& offset = step.operands[1];
    for (size_t index = 0; index < step.result.cells.size(); ++index) {
        produce(values_, step.result.cells[index], active_, true, [&](uint32_t lane) -> uint64_t {
            const uint64_t address = values_.get(step.operands[0].cells[0], lane);
            if (address == address::nowhere) {
                return 0;
            }
            const auto input = static_cast<Cell>(address + index);
            const double x = ir::decode_float(offset.scalar, values_.get(offset.cells[0], lane));
            const double y = ir::decode_float(offset.scalar, values_.get(offset.cells[1], lane));
            const std::optional<double> number =
                interpolator_ != nullptr ? interpolator_->at_offset(input, lane, x, y) : std::nullopt;
            return number ? ir::encode_float(step.result.scalar, *number) : values_.get(input, lane);
        });
    }
    inherit_undefined(step);
}

}  // namespace sheen::interp
