# Everything that builds and runs scvhost. `./scv` creates it under .scv/.
# For a card, it drops the line of the CPU's LibTorch and takes those marked for CUDA.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler >=1.11,<3
  - cmake >=3.25,<5
  - ninja >=1.11,<2
  - libtorch >=2.11,<2.14 cpu_generic*
  # cuda: - libtorch >=2.10,<2.14 cuda*_generic*
  # cuda: - cuda-nvcc >=12.8,<14
  # cuda: - cuda-libraries-dev >=12.8,<14
  # cuda: - cuda-nvtx-dev >=12.8,<14
  - libblas * *openblas
  - libboost-headers >=1.88,<2
  - nlohmann_json >=3.12,<4
  - spdlog >=1.15,<2
  - doctest >=2.4.12,<3
  - cli11 >=2.5,<3
  - libhwy >=1.4,<1.5
  - highfive >=3.1,<4
  - libmatio >=1.5.28,<1.6
  - liblzf >=3.6,<4
  - libzip >=1.11,<2
  - eigen >=5,<6
  - plotly >=7,<8  # only for plotly.min.js, which goes into each report
  - openmpi >=5,<6
