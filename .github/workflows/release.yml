name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: ubuntu-22.04, target: x86_64-unknown-linux-gnu, wheel: --zig --compatibility manylinux_2_28 }
          - { system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, wheel: --zig --compatibility manylinux_2_28 }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
          - { system: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the binary
        run: |
          cargo build --locked --release
          mkdir dist
          cp LICENSE target/release/
          tar -czf "dist/lab-${{ matrix.target }}.tar.gz" -C target/release "lab${{ matrix.suffix }}" LICENSE
      - name: Build the wheel
        run: |
          python -m pip install "maturin[zig]"
          maturin build --release --out dist ${{ matrix.wheel }}
      - name: Run the main job from the wheel
        run: |
          python -m pip install dist/*.whl
          lab run experiments/alpha_sweep.toml --out "$RUNNER_TEMP/results"
          cmp "$RUNNER_TEMP/results/summary.csv" results/alpha_sweep/summary.csv
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
