# What drives the benchmarks. The peers are in requirements.txt, and have an environment apart.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.14,<4  # h5py and SciPy have no build for 3.15
  - numpy >=2.5,<3
  - scipy >=1.18,<2
  - h5py >=3.16,<4
