sheen_layer(support)
target_include_directories(sheen_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)

sheen_layer(grammar USES support)
sheen_layer(ir USES grammar)
# Parsing these is most of the cost of building a small file. Every layer above reuses the result.
target_precompile_headers(sheen_ir PRIVATE
    <algorithm> <bit> <charconv> <cmath> <map> ir/builder.h ir/edit.h ir/walk.h support/diagnostics.h)
sheen_layer(passes USES ir)
sheen_layer(front/common USES ir)
sheen_layer(front/glsl USES front/common)
sheen_layer(front/spirv USES ir)
sheen_layer(front/hlsl USES front/common)
sheen_layer(library USES front/glsl)
sheen_embed_texts(sheen_library library_texts.inc "library/*.glsl")
sheen_layer(back/spirv USES passes)
sheen_layer(back/machine USES support)
sheen_layer(back/nv50 USES back/machine passes library)
# These have a vocabulary of short names, or use the IR's names for Tesla's.
set_property(SOURCE back/nv50/forms.cpp back/nv50/select/convergence.cpp back/nv50/select/operations.cpp
    PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
sheen_layer(driver USES front/glsl front/hlsl front/spirv back/spirv back/nv50)

sheen_layer(cli PROGRAM sheen USES driver)
target_compile_definitions(sheen_cli PRIVATE SHEEN_VERSION="${PROJECT_VERSION}")

sheen_layer(run/model USES ir)
sheen_layer(run/interp USES run/model)
sheen_layer(run/nv50 USES run/interp back/nv50)
sheen_layer(run/vulkan USES run/model back/spirv)
target_link_libraries(sheen_run_vulkan PUBLIC Vulkan::Headers ${CMAKE_DL_LIBS})
sheen_layer(run/script USES run/model front/common)
sheen_layer(run/execute USES run/script driver)
sheen_layer(run/generate USES support)
sheen_layer(run/verify USES run/generate run/model driver)
target_link_libraries(sheen_run_verify PUBLIC Threads::Threads)
sheen_layer(run/command PROGRAM sheen-run DYNAMIC USES run/execute run/verify run/interp run/nv50 run/vulkan cli)
add_dependencies(sheen sheen-run)
