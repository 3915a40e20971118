pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)

add_library(gda_cpu STATIC attention.cpp device.cpp gemm.cpp map.cpp memory.cpp parallel.cpp spmm.cpp top_pairs.cpp)
target_link_libraries(gda_cpu PUBLIC gda_core PkgConfig::hwy PRIVATE TBB::tbb)
target_compile_options(gda_cpu PRIVATE -fno-math-errno)
# A chunk is a struct of vectors, which the size-less vectors of SVE and RISC-V cannot be; Arm runs NEON.
# SSSE3 would add build time for processors that the portable target already serves.
target_compile_definitions(gda_cpu PUBLIC "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
