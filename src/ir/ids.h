#pragma once

#include <initializer_list>
#include <span>

#include "support/id.h"
#include "support/small_vector.h"

namespace sheen::ir {

/// An instruction, and the value that it gives. Constants, globals and functions are instructions too.
using ValueId = Id<struct ValueTag>;

/// A type. None is `void`.
using TypeId = Id<struct TypeTag>;

using RegionId = Id<struct RegionTag>;

using ValueList = SmallVector<ValueId>;

/// A view of values for use as a parameter: it also takes a braced list, which lives only as long as the call.
class Values : public std::span<const ValueId> {
public:
    using std::span<const ValueId>::span;

    constexpr Values(std::span<const ValueId> values) : std::span<const ValueId>(values) {}
    constexpr Values(std::initializer_list<ValueId> values) : std::span<const ValueId>(values.begin(), values.size()) {}
};

}  // namespace sheen::ir
