name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The browsers and compilers that `.ci/run` installs are Debian's packages.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: |
          git config --global --add safe.directory "$PWD"
          rustup component add clippy rustfmt
          apt-get update && apt-get install -y python3-venv
      - run: .ci/run
      - run: rustup toolchain install 1.89 --profile minimal && cargo +1.89 check --locked --workspace

  dist:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: wasm32-unknown-unknown
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: cargo xtask dist
      - name: Run a first command from the archive and from the wheel
        run: |
          mkdir "$RUNNER_TEMP/empty" && cp target/dist/* "$RUNNER_TEMP/empty" && cd "$RUNNER_TEMP/empty"
          if [ "$RUNNER_OS" = Windows ]; then 7z x ./*.zip; else tar -xf ./*.tar.gz; fi
          ./tiltwise solve levels/marbles.txt | grep RDL
          pip install ./*.whl
          python -m tiltwise solve levels/marbles.txt | grep RDL
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist

  release:
    needs: [check, dist]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ubuntu-*/*.html ./*/tiltwise-*
        env:
          GH_TOKEN: ${{ github.token }}
