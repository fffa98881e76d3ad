#include <sheen/sheen.h>
#include <stdio.h>
#include <string.h>

static const char shader[] =
    "#version 450\n"
    "#include \"palette.glsl\"\n"
    "layout(location = 0) out vec4 colour;\n"
    "void main() { colour = sky_blue * BRIGHTNESS; }\n";

static void find_include(void* palette, sheen_include* include) {
    if (strcmp(include->name, "palette.glsl") == 0) {
        sheen_include_provide(include, include->name, palette, strlen(palette));
    }
}

int main(void) {
    char palette[] = "const vec4 sky_blue = vec4(0.5, 0.7, 1.0, 1.0);";
    const char* const flags[] = {"-O", "--target-env=vulkan1.3", NULL};
    sheen_compiler* compiler = sheen_compiler_create(SHEEN_GLSLC, flags, find_include, palette);

    const char* const defines[] = {"-DBRIGHTNESS=0.5", NULL};
    sheen_result* result = sheen_compile(compiler, "sky.frag", shader, strlen(shader), defines);

    const sheen_status status = sheen_result_status(result);
    if (status == SHEEN_SUCCESS) {
        printf("%zu bytes of SPIR-V, from sky.frag and %s\n", sheen_result_output_size(result),
               sheen_result_dependency(result, 0));
    }
    fputs(sheen_result_messages(result), stderr);

    sheen_result_destroy(result);
    sheen_compiler_destroy(compiler);
    return status == SHEEN_SUCCESS ? 0 : 1;
}
