add_executable(executor_benchmark main.cpp)
target_link_libraries(executor_benchmark PRIVATE hipwright_executor)
target_compile_definitions(executor_benchmark PRIVATE
  PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")
