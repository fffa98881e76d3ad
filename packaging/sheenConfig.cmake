# Gives the targets sheen::compiler, sheen::shared and sheen::static, and the function sheen_add_shaders().
include("${CMAKE_CURRENT_LIST_DIR}/sheenTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/sheen_add_shaders.cmake")
