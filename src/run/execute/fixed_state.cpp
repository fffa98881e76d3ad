#include "run/execute/fixed_state.h"

namespace sheen::run {
namespace {

constexpr uint32_t texture_matrix_count = 8;

/// Scales each axis and then shifts it.
struct Transform {
    std::array<float, 3> scale = {1, 1, 1};
    std::array<float, 3> shift = {0, 0, 0};

    Transform inverse() const {
        Transform result;
        for (size_t axis = 0; axis < 3; ++axis) {
            result.scale[axis] = 1 / scale[axis];
            result.shift[axis] = -shift[axis] / scale[axis];
        }
        return result;
    }

    std::array<float, 16> matrix(bool is_transposed) const {
        std::array<float, 16> numbers{};
        for (size_t axis = 0; axis < 3; ++axis) {
            numbers[axis * 4 + axis] = scale[axis];
            numbers[is_transposed ? axis * 4 + 3 : 3 * 4 + axis] = shift[axis];
        }
        numbers.back() = 1;
        return numbers;
    }
};

/// As `glOrtho` makes it, with the near plane at -1 and the far one at 1.
Transform projection_of(const script::Rectangle& view) {
    return {{2 / view.width, 2 / view.height, -1},
            {-(2 * view.x + view.width) / view.width, -(2 * view.y + view.height) / view.height, 0}};
}

void set_matrices(Uniforms& uniforms, std::string_view name, const Transform& transform, std::string_view index = "") {
    const auto set = [&](std::string_view variant, const std::array<float, 16>& matrix) {
        uniforms.set_state(format_text("{}{}{}", name, variant, index), matrix, 4);
    };
    set("", transform.matrix(false));
    set("Transpose", transform.matrix(true));
    set("Inverse", transform.inverse().matrix(false));
    set("InverseTranspose", transform.inverse().matrix(true));
}

}  // namespace

void set_fixed_state(Uniforms& uniforms, const std::optional<script::Rectangle>& view, Extent target) {
    const Transform projection = view ? projection_of(*view) : Transform{};
    set_matrices(uniforms, "gl_ProjectionMatrix", projection);
    set_matrices(uniforms, "gl_ModelViewProjectionMatrix", projection);
    set_matrices(uniforms, "gl_ModelViewMatrix", {});
    for (uint32_t unit = 0; unit < texture_matrix_count; ++unit) {
        set_matrices(uniforms, "gl_TextureMatrix", {}, format_text("[{}]", unit));
    }
    uniforms.set_state("gl_NormalMatrix", Transform{}.matrix(false), 4);

    for (const char* const name : {"gl_NormalScale", "gl_DepthRange.far", "gl_DepthRange.diff", "gl_NumSamples"}) {
        uniforms.set_state(name, std::array{1.0F});
    }
    uniforms.set_state("gl_ViewportHeight", std::array{static_cast<float>(target.height)});
}

}  // namespace sheen::run
