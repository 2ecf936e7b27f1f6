# What drives the benchmarks. The peers are in requirements.txt, and have an environment apart.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.12,<3.14
  - numpy >=2,<3
  - scipy >=1.14,<2
  - h5py >=3.11,<4
