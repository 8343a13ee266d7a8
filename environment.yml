# conda env create -f environment.yml && conda activate pairrank && jupyter-book build .
name: pairrank
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip: # pyproject.toml lists the packages, and constraints.txt fixes their versions
      - --constraint constraints.txt
      - --editable .[book,test]
