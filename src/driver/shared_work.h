// What the compiles of one batch, or of one compiler object of a library, need not do again.
#pragma once

#include "front/common/lexed_files.h"
#include "front/hlsl/sound_bodies.h"

namespace sheen::driver {

/// Any number of threads may compile with it at once. It changes no compile's bytes or messages.
struct SharedWork {
    front::LexedFiles lexed_files{size_t{64} << 20};
    hlsl::SoundBodies sound_bodies;
};

}  // namespace sheen::driver
