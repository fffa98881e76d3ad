// A metallic-roughness surface: GGX for the highlight, Lambert beneath it.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#define SATURATE(x) clamp(x, 0.0, 1.0)

const float PI = 3.14159265;

struct Surface {
    vec3 normal;
    vec3 diffuse;
    vec3 reflectance;
    float alpha;
};

Surface make_surface(vec3 albedo, vec3 normal, float metallic, float roughness) {
    return Surface(normal, albedo * (1.0 - metallic), mix(vec3(0.04), albedo, metallic), max(roughness * roughness, 0.002));
}

float distribution(float n_dot_h, float alpha) {
    float spread = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * spread * spread);
}

float visibility(float n_dot_l, float n_dot_v, float alpha) {
    return 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha), 1e-4);
}

vec3 fresnel(vec3 reflectance, float v_dot_h) {
    return mix(reflectance, vec3(1.0), pow(1.0 - v_dot_h, 5.0));
}

// How much of the light that arrives from one direction leaves in the other.
vec3 reflected(Surface surface, vec3 to_light, vec3 to_eye) {
    float n_dot_l = dot(surface.normal, to_light);
    if (n_dot_l <= 0.0) {
        return vec3(0.0);
    }
    vec3 halfway = normalize(to_light + to_eye);
    float n_dot_v = SATURATE(dot(surface.normal, to_eye));
    float highlight = distribution(SATURATE(dot(surface.normal, halfway)), surface.alpha) *
                      visibility(n_dot_l, n_dot_v, surface.alpha);
    vec3 specular = fresnel(surface.reflectance, SATURATE(dot(to_eye, halfway)));
    return (surface.diffuse / PI * (1.0 - specular) + specular * highlight) * n_dot_l;
}

#endif
