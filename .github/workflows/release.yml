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
          # Zig links to this version of glibc, whichever the runner has.
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu, glibc: "2.28", wheel: --zig --compatibility manylinux_2_28 }
          - { system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, glibc: "2.28", wheel: --zig --compatibility manylinux_2_28 }
          - { system: macos-15, target: aarch64-apple-darwin }
          - { system: macos-15-intel, target: x86_64-apple-darwin }
          # Without the flag it needs VCRUNTIME140.dll, which Windows does not come with.
          - { system: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.system }}
    env:
      BUILT: target/${{ matrix.target }}/release
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the binary for an old glibc
        if: matrix.glibc
        run: |
          python -m pip install cargo-zigbuild
          cargo zigbuild --locked --release --target "${{ matrix.target }}.${{ matrix.glibc }}"
          newest=$(objdump -T "$BUILT/lab" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)
          printf '%s\n' "$newest" "GLIBC_${{ matrix.glibc }}" | sort -V -c
      - name: Build the binary
        if: ${{ !matrix.glibc }}
        env:
          RUSTFLAGS: ${{ matrix.flags }}
        run: |
          cargo build --locked --release --target ${{ matrix.target }}
          if grep -qai 'vcruntime140\.dll' "$BUILT/lab${{ matrix.suffix }}"; then exit 1; fi
      - name: Pack it
        run: |
          mkdir dist
          cp LICENSE "$BUILT"
          tar -czf "dist/lab-${{ matrix.target }}.tar.gz" -C "$BUILT" "lab${{ matrix.suffix }}" LICENSE
      - name: Build the wheel
        run: |
          python -m pip install "maturin[zig]"
          maturin build --out dist ${{ matrix.wheel }}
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
