add_library(hipwright_tool OBJECT)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hipwright_sources(hipwright_tool ${sources})
target_link_libraries(hipwright_tool PUBLIC hipwright_exec CLI11::CLI11)

add_executable(hipwright)
target_link_libraries(hipwright PRIVATE hipwright_tool)
set_target_properties(hipwright PROPERTIES LINKS_STATICALLY ${HIPWRIGHT_STATIC})

# The program as releases link it, in a build that links everything else quickly.
if(NOT HIPWRIGHT_MISSING_ARCHIVES)
  add_executable(hipwright-static EXCLUDE_FROM_ALL)
  target_link_libraries(hipwright-static PRIVATE hipwright_tool)
  set_target_properties(hipwright-static PROPERTIES LINKS_STATICALLY ON OUTPUT_NAME hipwright
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/static)
endif()
