name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --component rustfmt,clippy && rustup default 1.95
      - run: .ci/run

  # The tests in tests/cli need a Unix, so this runs those in src.
  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95
      - run: cargo +1.95 test --locked --no-fail-fast
