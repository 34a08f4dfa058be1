file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(hipwright ${sources})
target_link_libraries(hipwright PRIVATE hipwright_engine hipwright_report hipwright_verify
  CLI11::CLI11)
