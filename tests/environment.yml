# What only the tests need, apart from the build's environment so that a first solve does not wait.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.14,<4  # h5py has no build for 3.15
  - meshio >=5.3,<6
  - numpy >=2.5,<3
  - h5py >=3.16,<4
