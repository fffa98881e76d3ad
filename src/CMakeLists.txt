sheen_layer(support)
target_include_directories(sheen_support SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)

sheen_layer(grammar USES support)
sheen_layer(ir USES grammar)
sheen_layer(passes USES ir)
sheen_layer(front/common USES ir)
sheen_layer(front/glsl USES front/common)
sheen_layer(back/spirv USES passes)
sheen_layer(driver USES front/glsl back/spirv)
sheen_layer(run/model USES ir)

sheen_layer(cli PROGRAM sheen USES driver)
target_compile_definitions(sheen PRIVATE SHEEN_VERSION="${PROJECT_VERSION}")
