// An entry point made ready to run: every value has its cells, and every instruction that does work is a step.
//
// Instructions that only rearrange components, such as `extract`, `construct` and `shuffle`, are no steps: their
// results name the cells of their operands. No function is recursive, so each value needs its cells only once.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "ir/module.h"
#include "run/interp/bank.h"
#include "support/diagnostics.h"

namespace sheen::interp {

/// Where a pointer leads.
enum class Space : uint8_t {
    Lane,    ///< To cells. The address is the first.
    Shared,  ///< To cells that never vary, as a write by one lane is seen by all.
    Buffer,  ///< To the bytes of a resource.
    Texel,   ///< To a texel of an image, by the offset of its bytes.
    Handle,  ///< To an image or sampler. Loading it gives the address itself.
};

/// The address of a resource holds, from the top: its index in `Plan::resources`, its element in an array of
/// resources, and an offset within it.
namespace address {

inline constexpr uint32_t element_shift = 32;
inline constexpr uint32_t resource_shift = 52;
inline constexpr uint64_t max_elements = uint64_t{1} << (resource_shift - element_shift);
inline constexpr uint64_t max_resources = (uint64_t{1} << (64 - resource_shift)) - 1;

/// What an index out of range gives, in any space.
inline constexpr uint64_t nowhere = ~uint64_t{0};

}  // namespace address

enum class Action : uint8_t {
    // control.cpp
    Construct,
    Call,
    Exit,
    Copy,
    Kill,
    Demote,
    IsHelper,
    Unreachable,

    // arithmetic.cpp
    Componentwise,
    Evaluate,
    Select,
    ExtractDynamic,
    InsertDynamic,
    Derivative,

    // memory.cpp
    Declare,
    Access,
    Load,
    Store,
    Atomic,
    ArrayLength,
    InterpolateAtOffset,

    Subgroup,  // subgroups.cpp
    Image,     // images.cpp
};

/// A value as a step sees it. A literal is a constant cell.
struct Operand {
    Cells cells;
    ir::Scalar scalar = ir::Scalar::U32;  ///< Of a numeric value, as are the two below.
    uint8_t rows = 1;
    uint8_t columns = 1;

    /// A scalar stands for every component of a vector that it is combined with.
    Cell component(size_t index) const { return cells[cells.size() == 1 ? 0 : index]; }
};

/// What one index of an `access` adds to the address.
struct Stride {
    uint64_t size;
    uint64_t count;  ///< The first index that is out of range.
};

/// Where one scalar of a value lies in a buffer, in bytes from the value's address; or one handle, in elements.
struct Field {
    uint32_t offset;
    ir::Scalar scalar;
};

/// How much room a scalar takes in a buffer.
constexpr uint32_t bytes_of(ir::Scalar scalar) {
    return scalar == ir::Scalar::Bool ? 4 : ir::bit_width(scalar) / 8;
}

struct Step {
    Action action;
    ir::Op op;
    ir::ValueId inst;
    std::vector<Operand> operands;
    Operand result;

    uint32_t construct = 0;       ///< What is run, called or left: an index in `Plan::constructs`.
    Space space = Space::Lane;    ///< Of the pointer that is the first operand.
    uint64_t offset = 0;          ///< What the constant indices of an `access` add.
    std::vector<Stride> strides;  ///< For each operand after the pointer.
    std::vector<Field> fields;
};

struct RegionPlan {
    const ir::Region* region;
    Cells parameters;
    Cells initial_values;  ///< Of a loop's or a case's parameters.
    std::vector<Step> steps;
};

/// A block, if, loop, switch or function.
struct ConstructPlan {
    std::vector<RegionPlan> regions;
    Cells results;
};

/// A global variable that is made of cells.
struct GlobalPlan {
    ir::ValueId variable;
    spv::StorageClass storage;
    Cells cells;        ///< Consecutive.
    Cells initialiser;  ///< May be empty.
};

struct Plan {
    /// Every cell before anything runs.
    struct Start {
        uint64_t bits = 0;
        bool is_constant = false;
        ir::ValueId undefined_by;
    };

    std::vector<Start> cells;
    std::deque<ConstructPlan> constructs;  ///< The first is the entry point's function.
    std::vector<GlobalPlan> globals;
    std::vector<ir::ValueId> resources;  ///< The buffers, images and samplers that the code uses.
    std::array<uint32_t, 3> workgroup_size = {1, 1, 1};
    SideTable<ir::TypeId, uint32_t> array_lengths;  ///< Of the arrays in `globals`, specialization applied.

    std::deque<std::vector<Cell>> cell_lists;  ///< Holds what the spans above refer to.
};

/// The type of the image that an image instruction works on.
const ir::Type& image_type_of(const ir::Module& module, ir::ValueId inst);

/// How the message of each refusal starts.
inline constexpr std::string_view refusal_prefix = "the interpreter lacks ";

/// Reports each thing that the interpreter lacks, by name, and then gives nothing. The module must be valid.
std::optional<Plan> make_plan(const ir::Module& module, const ir::EntryPoint& entry, Diagnostics& diagnostics);

}  // namespace sheen::interp
