# libFuzzer comes with Clang only. The libraries are those of the build's environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx >=22,<23
  - compiler-rt >=22,<23
  - llvm-openmp >=22,<23
  - llvm-tools >=22,<23  # llvm-symbolizer
