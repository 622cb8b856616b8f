name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # the tests take the released versions from the history
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: "17"
      - uses: actions/cache@v6
        with:
          path: ~/.cache/mrlab
          key: mrlab-${{ hashFiles('helpers/mrlab/hadoop/local/jars.txt', 'data/catalogue.toml') }}
      # Ubuntu 24.04 keeps bubblewrap from making the namespaces that marking needs.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # The quick tests, and the labs with Hadoop and Spark cells skipped.
  without-hadoop:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2025, macos-15]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
          cache: pip
      - run: python -m pip install -r requirements.txt -e .
      - run: python -m pytest -n 2 -m "not slow and not hadoop"
        env:
          MPLBACKEND: Agg
      - run: >-
          python -m pytest -n 2 -m "slow and not hadoop" -k "without_java or doctor"
          tests/course/test_labs.py tests/windows
        if: ${{ !cancelled() }}
