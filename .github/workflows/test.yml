name: test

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
        include:
          - { system: ubuntu-24.04, tests: "" }
          # The other command-line tests lean on Linux.
          - { system: macos-15, tests: --lib --test library --test systems }
          - { system: windows-2025, tests: --lib --test library --test systems }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - run: cargo clippy --locked --all-targets --features python -- -D warnings
      - run: cargo test --locked ${{ matrix.tests }}
      - run: cargo test --locked --test systems -- --ignored
