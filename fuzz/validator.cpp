#include "validator.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <csignal>
#include <memory>
#include <stdexcept>

#include <spirv-tools/libspirv.h>

// NOLINTBEGIN(readability-identifier-naming): LeakSanitizer's, whose header comes only with its library.
extern "C" void __lsan_disable();
extern "C" void __lsan_enable();
// NOLINTEND(readability-identifier-naming)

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

sigjmp_buf way_back;

/// The validator trusts some operands, so an invalid module can make it throw or follow a null pointer. That is no
/// finding of sheen's, and nor is the memory that it then leaks.
template <typename Validate>
std::optional<spv_result_t> unless_it_crashes(Validate validate) {
    struct sigaction ours {};
    struct sigaction theirs {};
    ours.sa_handler = [](int) { siglongjmp(way_back, 1); };
    ours.sa_flags = SA_NODEFER;
    sigaction(SIGSEGV, &ours, &theirs);
    __lsan_disable();

    std::optional<spv_result_t> verdict;
    try {
        if (sigsetjmp(way_back, 0) == 0) {
            verdict = validate();
        }
    } catch (const std::out_of_range&) {
        verdict.reset();
    }

    __lsan_enable();
    sigaction(SIGSEGV, &theirs, nullptr);
    return verdict;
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
    const std::optional<spv_result_t> verdict =
        unless_it_crashes([&] { return spvValidateWithOptions(context.get(), options.get(), &binary, &diagnostic); });
    if (!verdict) {
        return "the validator crashed";
    }
    if (verdict == SPV_SUCCESS) {
        spvDiagnosticDestroy(diagnostic);
        return std::nullopt;
    }
    std::string fault = diagnostic != nullptr ? diagnostic->error : "no reason given";
    spvDiagnosticDestroy(diagnostic);
    return fault;
}

}  // namespace sheen::fuzz
