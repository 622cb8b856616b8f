channels:
  - conda-forge
dependencies:
  - python=3.12
  - openjdk=17
  - pip
  - pip:
      # pip runs in this folder. As constraints, the pins bring none of the developers' tools.
      - -c ../requirements.txt
      - -e ..
