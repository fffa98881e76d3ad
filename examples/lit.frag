// A normal-mapped surface under a shadowed sun and point lights.
#version 450

#include "include/brdf.glsl"
#include "include/scene.glsl"

layout(constant_id = 0) const bool ALPHA_TEST = false;

layout(set = 0, binding = 1) uniform sampler2DShadow sun_shadow;
layout(set = 1, binding = 0) uniform sampler2D albedo_map;
layout(set = 1, binding = 1) uniform sampler2D normal_map;
layout(set = 1, binding = 2) uniform sampler2D material_map;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec4 world_tangent;
layout(location = 3) in vec2 uv;

layout(location = 0) out vec4 colour;

vec3 mapped_normal() {
    vec3 normal = normalize(world_normal);
    vec3 tangent = normalize(world_tangent.xyz - normal * dot(normal, world_tangent.xyz));
    mat3 frame = mat3(tangent, cross(normal, tangent) * world_tangent.w, normal);
    return normalize(frame * (texture(normal_map, uv).xyz * 2.0 - 1.0));
}

float sunlit_fraction() {
    vec4 clip = scene.sun_projection * vec4(world_position, 1.0);
    vec3 place = vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
    vec2 texel = 1.0 / vec2(textureSize(sun_shadow, 0));

    float total = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            total += texture(sun_shadow, place + vec3(vec2(x, y) * texel, 0.0));
        }
    }
    return total / 9.0;
}

void main() {
    vec4 albedo = texture(albedo_map, uv);
    vec3 material = texture(material_map, uv).rgb;  // Occlusion, roughness, metalness.
    Surface surface = make_surface(albedo.rgb, mapped_normal(), material.b, material.g);
    vec3 to_eye = normalize(scene.eye - world_position);

    vec3 radiance = scene.ambient * material.r * albedo.rgb;
    radiance += reflected(surface, -scene.sun_direction, to_eye) * scene.sun_colour * sunlit_fraction();

    if (ALPHA_TEST && albedo.a < 0.5) {
        discard;
    }

    for (int i = 0; i < min(scene.light_count, MAX_LIGHTS); ++i) {
        Light light = scene.lights[i];
        vec3 offset = light.position - world_position;
        float reach = length(offset);
        if (reach >= light.range) {
            continue;
        }
        float fade = 1.0 - reach / light.range;
        float falloff = light.intensity * fade * fade / (reach * reach + 0.01);
        radiance += reflected(surface, offset / reach, to_eye) * light.colour * falloff;
    }

    colour = vec4(1.0 - exp(-radiance * scene.exposure), albedo.a);
}
