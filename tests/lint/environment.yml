# The linters, apart from the build's environment so that a first solve does not wait for them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools >=22,<23
  - clang >=22,<23
  - python >=3.15,<4
  - ruff >=0.16,<1
  - shellcheck >=0.11,<1
  - pip
  - pip:
      - mypy >=2.3,<3  # conda-forge has no build for this Python
