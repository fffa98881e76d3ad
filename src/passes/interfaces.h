// Optimises across the interface between two stages of a program.
#pragma once

#include "ir/module.h"

namespace sheen::passes {

/// Which modules changed, and so may gain from the pipeline again.
struct InterfaceChanges {
    bool producer = false;
    bool consumer = false;
};

/// Puts the producer's constant outputs into the consumer's code, and removes the outputs that it then does not read.
/// The stages must be adjacent and linked: an input has the location and component of its output.
InterfaceChanges optimise_interface(ir::Module& producer, ir::Module& consumer);

}  // namespace sheen::passes
