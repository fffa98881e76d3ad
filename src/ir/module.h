// A module: types, globals, functions and entry points. docs/ir.md is the reference.
//
// All instructions of a module share one table, so a value is one id wherever it was defined and code moves between
// functions without being copied. Nothing in the tables ever moves: references and operand spans stay valid while the
// module grows. Instructions are made by a `Builder` and rearranged through edit.h.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ir/debug_notes.h"
#include "ir/ids.h"
#include "ir/interface.h"
#include "ir/opcode.h"
#include "ir/types.h"
#include "support/arena.h"
#include "support/source.h"

namespace sheen::ir {

/// When two instructions become one, it takes the flags of both; only `Relaxed` must be common to them.
enum class Flag : uint8_t {
    Precise,     ///< Compute exactly as written. On a variable, store or function: whatever feeds it is precise.
    NonUniform,  ///< The value may differ between invocations, and so may any resource that it selects.
    Volatile,    ///< A volatile or coherent access: it is never forwarded, merged or removed.
    Relaxed,     ///< May be computed at medium precision.
    Chained,     ///< A product whose first operand is another, which the source neither names nor puts in parentheses.
};

using InstFlags = Flags<Flag, uint8_t>;

struct Inst {
    Op op = Op::Replaced;
    InstFlags flags;
    TypeId type;  ///< None where it gives no value, as for a construct. For a function, the return type.
    SourceLoc loc;
    RegionId parent;  ///< None at module level.
    ValueId previous;
    ValueId next;

    /// Read through the accessors below: a literal's word, a generic opcode, or an index into another table.
    uint32_t detail = 0;

    uint32_t operand_count = 0;
    union {
        ValueId* operand_data = nullptr;  ///< Read through `Module::operands`.
        uint64_t bits;                    ///< Of a scalar constant.
    };

    bool is(Trait trait) const { return info(op).traits.has(trait); }

    Traits traits() const {
        if (op == Op::Generic || op == Op::Extended) [[unlikely]] {
            return generic_traits(op == Op::Generic ? generic_opcode() : spv::Op::ExtInst);
        }
        return info(op).traits;
    }

    ValueId target() const { return ValueId(detail); }  ///< Of a jump.
    ValueId owner() const { return ValueId(detail); }   ///< Of a result.
    spv::Op generic_opcode() const { return static_cast<spv::Op>(detail); }
};

static_assert(sizeof(Inst) == 40);

/// A list of instructions that ends with a terminator, except while it is being built or edited.
struct Region {
    ValueId owner;
    ValueId first;
    ValueId last;
    SmallVector<ValueId, 2> parameters;  ///< Of a function, a loop or a case.

    uint32_t position = 0;                  ///< Among its owner's regions.
    bool is_default = false;                ///< For a case of a switch, which has exactly one default.
    std::span<const uint64_t> case_values;  ///< As bits of the selector's type.
};

/// What a block, if, loop, switch or function has beyond an instruction.
struct Construct {
    SmallVector<RegionId, 2> regions;
    SmallVector<ValueId, 2> results;
    SmallVector<ValueId, 2> jumps;  ///< May hold stale entries: use `Module::jumps_to`.

    /// Empty, or the SPIR-V selection, loop or function control mask followed by its parameters.
    std::span<const uint32_t> hints;

    uint32_t hint_mask() const { return hints.empty() ? 0 : hints[0]; }
};

struct ExecutionMode {
    spv::ExecutionMode kind;
    std::span<const ValueId> operands;  ///< Literals, or constants for a mode such as `LocalSizeId`.
};

struct EntryPoint {
    spv::ExecutionModel model;
    std::string_view name;
    ValueId function;
    std::vector<ExecutionMode> modes;
    std::vector<ValueId> interface;  ///< Globals that belong to it even if its code does not use them.
};

class Module {
public:
    Types types;
    std::vector<ValueId> globals;  ///< Variables and specialization constants, in order of declaration.
    std::vector<ValueId> functions;
    std::vector<EntryPoint> entry_points;

    spv::MemoryModel memory_model = spv::MemoryModel::GLSL450;
    spv::SourceLanguage source_language = spv::SourceLanguage::Unknown;
    uint32_t source_version = 0;

    /// What the module needs that its instructions do not show. The writer works out the rest.
    std::vector<spv::Capability> stated_capabilities;
    std::vector<std::string_view> stated_extensions;

    /// Small types that the device may only be able to load, store and convert. No pass may create a constant of one,
    /// or any other operation on one.
    ScalarSet storage_only;

    /// Only kept for a debugger.
    std::optional<DebugNotes> debug;

    /// Whether an instruction has been placed, replaced or given other operands since dead code was last removed. It
    /// only saves time: nothing may need it to be exact.
    bool is_edited = true;

    /// False if it is sure that no function holds such an instruction, so that a pass need not walk them to find out.
    bool may_hold(Op op) const { return opcodes_held_[static_cast<size_t>(op)]; }
    bool may_branch() const { return may_hold(Op::If) || may_hold(Op::Switch); }

    /// Making an instruction notes its opcode. Whoever forgets them all must note again those that are still there.
    void note_opcode(Op op) { opcodes_held_[static_cast<size_t>(op)] = true; }
    void forget_opcodes() { opcodes_held_ = {}; }

    // Looking things up.

    Inst& operator[](ValueId value) { return insts_[value]; }
    const Inst& operator[](ValueId value) const { return insts_[value]; }
    Region& operator[](RegionId region) { return regions_[region]; }
    const Region& operator[](RegionId region) const { return regions_[region]; }
    const Type& operator[](TypeId type) const { return types[type]; }

    uint32_t value_count() const { return insts_.size(); }
    const Type& type_of(ValueId value) const { return types[insts_[value].type]; }

    /// What stands for `value` now. There are no use lists: a replaced instruction points at its replacement, and
    /// operands catch up as they are read. An id kept anywhere else must be passed through here.
    ValueId resolve(ValueId value) const {
        return insts_[value].op == Op::Replaced && value ? follow_replacements(value) : value;
    }

    ValueId operand(ValueId value, size_t index) const {
        const Inst& inst = insts_[value];
        assert(index < inst.operand_count);
        return inst.operand_data[index] = resolve(inst.operand_data[index]);
    }

    /// Costs a step for each operand, except that the parts of a constant are free.
    SHEEN_INLINE_FOR_SPEED std::span<const ValueId> operands(ValueId value) const {
        const Inst& inst = insts_[value];
        const std::span<ValueId> stored(inst.operand_data, inst.operand_count);
        if (inst.op != Op::Composite) {
            for (ValueId& operand : stored) {
                if (insts_[operand].op == Op::Replaced) [[unlikely]] {
                    operand = follow_replacements(operand);
                }
            }
        }
        return stored;
    }

    void set_operand(ValueId value, size_t index, ValueId operand) {
        assert(index < insts_[value].operand_count);
        insts_[value].operand_data[index] = operand;
        is_edited = true;
    }

    void set_operands(ValueId value, Values operands);

    // Constructs and functions.

    Construct& construct(ValueId value) { return constructs_[construct_id(value)]; }
    const Construct& construct(ValueId value) const { return constructs_[construct_id(value)]; }
    std::span<const RegionId> regions(ValueId value) const { return construct(value).regions; }
    std::span<const ValueId> results(ValueId value) const { return construct(value).results; }

    /// The only region of a block, loop or function.
    RegionId body(ValueId value) const { return construct(value).regions[0]; }

    /// The construct or function that directly holds `value`; none at module level.
    ValueId enclosing(ValueId value) const { return regions_[insts_[value].parent].owner; }

    /// Every exit, repeat, fallthrough or return that names `target`. Adding one invalidates the span.
    std::span<const ValueId> jumps_to(ValueId target);

    // Values without a place. Equal ones have one id.

    ValueId undef(TypeId type);
    ValueId constant(TypeId scalar_type, uint64_t bits);
    ValueId constant(Scalar scalar, uint64_t bits) { return constant(types.scalar(scalar), bits); }
    ValueId boolean(bool truth) { return constant(Scalar::Bool, truth ? 1 : 0); }
    ValueId i32(int32_t number) { return constant(Scalar::I32, static_cast<uint32_t>(number)); }
    ValueId u32(uint32_t number) { return constant(Scalar::U32, number); }

    /// The scalar or vector whose components all hold `number`, which an integer type must be able to hold.
    ValueId number(TypeId type, double number);

    /// From one constant for each component, column, element or member.
    ValueId composite(TypeId type, Values parts);

    /// The vector of equal components; the scalar itself if `type` is a scalar.
    ValueId splat(TypeId type, ValueId scalar);

    /// All zeros. Only a type that is not numeric gets the opcode `Null`.
    ValueId zero(TypeId type);

    /// A word that stands in an instruction as it is: an index, a mask, an enumerant.
    ValueId literal(uint32_t word);
    ValueId string(std::string_view text);
    ValueId type_name(TypeId type);

    /// A pure operation on constants and specialization constants, which the driver computes when it specializes.
    ValueId spec_operation(Op op, TypeId type, Values operands, uint32_t detail = 0);

    /// Whether its value is known now: a specialization constant's is not.
    bool is_constant(ValueId value) const {
        const Op op = insts_[value].op;
        return op == Op::Constant || op == Op::Composite || op == Op::Null;
    }

    /// One member, element, column or component of a constant.
    ValueId constant_part(ValueId constant, uint32_t index);

    uint32_t word_of(ValueId literal) const {
        assert(insts_[literal].op == Op::Literal);
        return insts_[literal].detail;
    }

    std::string_view text_of(ValueId string) const { return strings_[insts_[string].detail]; }
    TypeId type_named_by(ValueId type_name) const { return TypeId(insts_[type_name].detail); }

    /// How many members, elements, columns or components a composite type has; nothing if that is not known now.
    std::optional<uint32_t> part_count(TypeId type) const;

    // Declarations.

    ValueId add_global(TypeId pointer_type, ValueId initialiser = {}, SourceLoc loc = {});
    ValueId add_spec_constant(ValueId default_value, SourceLoc loc = {});

    /// A function with an empty body.
    ValueId add_function(TypeId return_type, std::span<const TypeId> parameter_types, SourceLoc loc = {});

    std::string_view name_of(ValueId value) const { return annotations_[annotation_ids_.get(value)].name; }
    void set_name(ValueId value, std::string_view name) { annotations_of(value).name = arena.copy_text(name); }

    const Decorations& decorations_of(ValueId value) const {
        return annotations_[annotation_ids_.get(value)].decorations;
    }

    Decorations& edit_decorations(ValueId value) { return annotations_of(value).decorations; }
    void decorate(ValueId value, Decoration decoration) { annotations_of(value).decorations.push_back(decoration); }

    /// Null for a global of which nothing has been said. To edit one makes it.
    const Resource* resource_of(ValueId global) const { return annotations_[annotation_ids_.get(global)].resource; }
    const Varying* varying_of(ValueId global) const { return annotations_[annotation_ids_.get(global)].varying; }
    Resource& edit_resource(ValueId global);
    Varying& edit_varying(ValueId global);

    Decoration decoration(spv::Decoration kind, std::initializer_list<uint32_t> words = {}) {
        return {kind, literals({words.begin(), words.size()})};
    }

    /// Literals for `words`, in the arena.
    std::span<const ValueId> literals(std::span<const uint32_t> words);

    /// The first operand of that decoration, if it is there.
    std::optional<uint32_t> decoration_word(std::span<const Decoration> decorations, spv::Decoration kind) const;

    /// Holds the names and spans that the structures above refer to.
    Arena arena;

    // For the builder, the editing functions and readers of stored IR.

    /// A new instruction that is in no region yet. A construct starts without regions; a jump's detail is its target.
    /// A generic instruction that has a row becomes that.
    ValueId create(Op op, TypeId type, Values operands, uint32_t detail = 0, SourceLoc loc = {});

    RegionId add_region(ValueId owner);

    /// A parameter of a loop or case has one operand: its value on entry from the construct.
    ValueId create_parameter(RegionId region, TypeId type, Values initial_value = {});
    ValueId create_result(ValueId owner, TypeId type);

private:
    using ConstructId = Id<struct ConstructTag>;
    using AnnotationId = Id<struct AnnotationTag>;

    struct Annotations {
        std::string_view name;
        Decorations decorations;
        Resource* resource = nullptr;
        Varying* varying = nullptr;
    };

    ConstructId construct_id(ValueId value) const {
        assert(insts_[value].is(Trait::HasRegions));
        return ConstructId(insts_[value].detail);
    }

    ValueId follow_replacements(ValueId value) const;
    ValueId intern(Op op, TypeId type, Values operands, uint32_t detail);
    Annotations& annotations_of(ValueId value);

    mutable IdTable<ValueId, Inst> insts_;  ///< Reading shortens chains of replacements.
    IdTable<RegionId, Region> regions_;
    IdTable<ConstructId, Construct> constructs_;
    IdTable<AnnotationId, Annotations> annotations_;
    SideTable<ValueId, AnnotationId> annotation_ids_;
    InternTable<ValueId> interned_;
    std::array<ValueId, 16> small_literals_{};
    std::array<bool, op_count> opcodes_held_{};
    std::vector<std::string_view> strings_;
};

}  // namespace sheen::ir
