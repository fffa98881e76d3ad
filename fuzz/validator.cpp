#include "validator.h"

#include <algorithm>
#include <array>
#include <memory>
#include <stdexcept>

#include <spirv-tools/libspirv.h>

namespace sheen::fuzz {
namespace {

spv_target_env environment_for(std::span<const uint32_t> words, spv::Client client) {
    constexpr std::array by_spirv_minor = {
        SPV_ENV_VULKAN_1_0,           SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1,
        SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3,
    };
    const size_t minor = words.size() > 1 ? (words[1] >> 8) & 0xFF : 0;
    return client == spv::Client::OpenGL ? SPV_ENV_OPENGL_4_5
                                         : by_spirv_minor[std::min(minor, by_spirv_minor.size() - 1)];
}

}  // namespace

std::optional<std::string> fault_in(std::span<const uint32_t> words, spv::Client client) {
    const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
        spvContextCreate(environment_for(words, client)), spvContextDestroy);
    const std::unique_ptr<spv_validator_options_t, decltype(&spvValidatorOptionsDestroy)> options(
        spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);

    // These are features of a device, which a shader is free to need.
    spvValidatorOptionsSetScalarBlockLayout(options.get(), true);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(options.get(), true);

    spv_const_binary_t binary{words.data(), words.size()};
    spv_diagnostic diagnostic = nullptr;
    try {
        if (spvValidateWithOptions(context.get(), options.get(), &binary, &diagnostic) == SPV_SUCCESS) {
            spvDiagnosticDestroy(diagnostic);
            return std::nullopt;
        }
    } catch (const std::out_of_range&) {
        spvDiagnosticDestroy(diagnostic);
        return "the validator looked for an operand that is not there";
    }
    std::string fault = diagnostic != nullptr ? diagnostic->error : "no reason given";
    spvDiagnosticDestroy(diagnostic);
    return fault;
}

}  // namespace sheen::fuzz
