#version 450
#include "palette.glsl"

layout(location = 0) out vec4 colour;

void main() {
    colour = sky_blue;
}
