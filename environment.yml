# Everything that builds and runs scvhost. `./scv` creates it under .scv/.
# For a card, it drops the line of the CPU's LibTorch and takes those marked for CUDA.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc >=16,<17
  - gxx >=16,<17
  - cmake >=4.4,<5
  - ninja >=1.13,<2
  # LibTorch 2.14 is built with MKL only, on which `lm` takes 5 to 15% longer on AMD's Zen 3.
  - libtorch >=2.13,<3 cpu_generic*
  # cuda: - libtorch >=2.10,<3 cuda*_generic*
  # cuda: - cuda-libraries-dev >=12.9,<14
  # cuda: - cuda-crt-dev_linux-64 >=12.9,<14
  - libblas * *openblas
  - libboost-headers >=1.91,<2
  - nlohmann_json >=3.12,<4
  - spdlog >=1.17,<2
  - doctest >=2.5,<3
  - cli11 >=2.7,<3
  - libhwy >=1.4,<1.5
  # libmatio is built for HDF5 1.14 only, and HighFive 3.3 for HDF5 2 only.
  - highfive >=3.2,<4
  - libmatio >=1.5.30,<1.6
  - libnetcdf >=4.10.1,<5 nompi*
  - liblzf >=3.6,<4
  - libzip >=1.12,<2
  - pugixml >=1.15,<2
  - eigen >=5,<6
  - plotly >=7.1,<8  # only for plotly.min.js, which goes into each report
  - openmpi >=5,<6
