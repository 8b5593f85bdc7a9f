name: release

on:
  push:
    tags: ["v*"]
  # A rehearsal: it builds and tries everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  manifest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Cargo.toml names this repository
        run: grep -Fx "repository = \"$GITHUB_SERVER_URL/$GITHUB_REPOSITORY\"" Cargo.toml
      - name: Cargo.toml has the tag's version
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml

  build:
    needs: manifest
    strategy:
      fail-fast: false
      matrix:
        # The same targets as in packaging/project.py.
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      CC_aarch64_unknown_linux_musl: musl-gcc
      # Without this the program needs the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: rustup toolchain install 1.95 --target ${{ matrix.target }} && rustup default 1.95
      - run: python -m pip install 'maturin>=1.17,<2'
      - run: python packaging/build.py ${{ matrix.target }}
      - name: The wheel installs and runs
        run: |
          python -m pip install --no-index --find-links target/dist skillshelf
          skillshelf --demo
          python -m pip uninstall --yes skillshelf
      - name: The npm packages install and run
        run: |
          python packaging/npm.py
          npm install --global --offline ./target/dist/npm/*.tgz
          skillshelf --demo
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/skillshelf-*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: target/dist
          merge-multiple: true
      - run: packaging/npm.py && mv target/dist/npm/*.tgz target/dist && rmdir target/dist/npm
      - run: packaging/installers.py
      - if: github.event_name == 'push'
        run: gh release create "$GITHUB_REF_NAME" target/dist/* --verify-tag --notes "CHANGELOG.md in each archive says what is new."
        env:
          GH_TOKEN: ${{ github.token }}
