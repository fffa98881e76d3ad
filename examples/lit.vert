// Skins a mesh for lit.frag.
#version 450

#include "include/scene.glsl"

layout(set = 2, binding = 0, std430) readonly buffer Skeleton {
    mat4 bones[];
};

layout(push_constant) uniform Draw {
    mat4 model;
    uint first_bone;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 texture_coordinates;
layout(location = 4) in uvec4 joints;
layout(location = 5) in vec4 weights;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec4 world_tangent;
layout(location = 3) out vec2 uv;

void main() {
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        skin += bones[draw.first_bone + joints[i]] * weights[i];
    }
    mat4 to_world = draw.model * skin;

    world_position = (to_world * vec4(position, 1.0)).xyz;
    world_normal = mat3(to_world) * normal;
    world_tangent = vec4(mat3(to_world) * tangent.xyz, tangent.w);
    uv = texture_coordinates;
    gl_Position = scene.view_projection * vec4(world_position, 1.0);
}
