# rattler-build build --recipe sdk/conda --channel conda-forge
# It builds this checkout, or the repository at $SCV_GIT_URL. The bounds are environment.yml's.
context:
  git_url: ${{ env.get("SCV_GIT_URL", default="") }}

package:
  name: scvhost
  version: 0.1.0

source:
  - if: git_url
    then:
      git: ${{ git_url }}
    else:
      path: ../..

build:
  script:
    - cmake -S . -B conda-build -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DSCV_TESTS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=4.4,<5
    - ninja >=1.13,<2
  host:
    - libtorch >=2.13,<3 cpu_generic*
    - libblas * *openblas
    - libboost-headers >=1.91,<2
    - nlohmann_json >=3.12,<4
    - spdlog >=1.17,<2
    - fmt
    - cli11 >=2.7,<3
    - libhwy >=1.4,<1.5
    - highfive >=3.2,<4
    - hdf5
    - libmatio >=1.5.30,<1.6
    - libnetcdf >=4.10.1,<5 nompi*
    - liblzf >=3.6,<4
    - eigen >=5,<6
    - libzip >=1.12,<2
    - pugixml >=1.15,<2
    - plotly >=7.1,<8
  run:
    - libtorch * cpu_generic*
    - libblas * *openblas

tests:
  - requirements:
      run: [gxx >=16, cmake >=4.4, ninja]
    script:
      - scvhost check "$PREFIX/share/scvhost/manifests/burgers.json"
      - scvhost plugin new equation heat | tail -n +2 | sh -e

about:
  summary: Solves differential equations with complex-valued neural networks
