// Who will consume a module.
#pragma once

#include <cstdint>

namespace sheen::spv {

enum class Client : uint8_t { Vulkan, OpenGL };

struct Target {
    Client client = Client::Vulkan;
    uint8_t vulkan_minor = 0;  ///< The N of Vulkan 1.N.
    uint8_t spirv_minor = 0;   ///< The N of SPIR-V 1.N.

    // What the consumer is known to take though its version of SPIR-V does not promise it.
    bool takes_storage_buffer_class = false;
    bool takes_local_size_id = false;

    friend bool operator==(const Target&, const Target&) = default;
};

}  // namespace sheen::spv
