// What every pass of a frame shares.
#ifndef SCENE_GLSL
#define SCENE_GLSL

#ifndef MAX_LIGHTS
#define MAX_LIGHTS 16
#endif

struct Light {
    vec3 position;
    float range;
    vec3 colour;
    float intensity;
};

layout(set = 0, binding = 0, std140) uniform Scene {
    mat4 view_projection;
    mat4 sun_projection;
    vec3 eye;
    float exposure;
    vec3 sun_direction;
    int light_count;
    vec3 sun_colour;
    float ambient;
    Light lights[MAX_LIGHTS];
} scene;

#endif
