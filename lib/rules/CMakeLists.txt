hipwright_library(rules core lex mappings project builtin frontend support)
file(GLOB warp_rules CONFIGURE_DEPENDS warps/*.cpp)
target_sources(hipwright_rules PRIVATE ${warp_rules})
