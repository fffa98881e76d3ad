// Counts a picture's pixels by brightness, for automatic exposure.
#version 450

#define BINS 256

layout(local_size_x = 16, local_size_y = 16) in;

layout(binding = 0, rgba16f) readonly uniform image2D picture;

layout(binding = 1, std430) buffer Histogram {
    uint counts[BINS];
};

layout(push_constant) uniform Range {
    float darkest_stop;
    float stops;
};

shared uint group_counts[BINS];

// Bin 0 is for black, which would otherwise drag the average down.
uint bin_of(vec3 colour) {
    float luminance = dot(colour, vec3(0.2126, 0.7152, 0.0722));
    if (luminance < 1e-4) {
        return 0u;
    }
    float level = clamp((log2(luminance) - darkest_stop) / stops, 0.0, 1.0);
    return 1u + uint(level * float(BINS - 2));
}

void main() {
    group_counts[gl_LocalInvocationIndex] = 0u;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(picture)))) {
        atomicAdd(group_counts[bin_of(imageLoad(picture, pixel).rgb)], 1u);
    }
    barrier();

    atomicAdd(counts[gl_LocalInvocationIndex], group_counts[gl_LocalInvocationIndex]);
}
