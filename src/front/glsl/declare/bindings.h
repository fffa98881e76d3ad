#pragma once

#include <map>
#include <span>

#include "front/glsl/unit.h"

namespace sheen::glsl {

/// Which bindings of which sets are taken.
class Occupancy {
public:
    void take(uint32_t set, uint32_t first, uint32_t count);
    uint32_t take_first_free(uint32_t set, uint32_t least, uint32_t count);

private:
    std::map<uint64_t, uint64_t> runs_;  ///< From the end of each run to its start. Runs do not touch.
};

/// How many elements all levels of an array have together; 1 for anything else.
uint32_t element_count(const Type* type);

/// Gives an offset to each atomic counter without one: it follows the last counter of its binding.
void place_counters(Unit& unit);

/// Gives every resource its set and binding, and every atomic counter its offset. Bindings that are chosen
/// automatically are glslc's: the lowest free ones, in order of declaration, for the resources that `reached` use.
void assign_bindings(Unit& unit, std::span<const Function* const> reached);

}  // namespace sheen::glsl
