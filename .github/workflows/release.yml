# Builds the archive for each system when a version is tagged, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # A program needs at least the C library that it was built with, so the Linux is an old one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      # The SDL that is built from source asks for an older CMake than version 4 accepts.
      CMAKE_POLICY_VERSION_MINIMUM: "3.5"
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Link the C runtime in, so that players install nothing
        if: runner.os == 'Windows'
        run: echo "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - run: scripts/package
      - name: Export and run the sample game
        run: |
          target/package/*/spindle export games/firefly --out target/firefly.exe
          target/firefly.exe --headless --ticks 600
          target/package/*/spindle export games/firefly --out target/firefly-web --target web
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/package/*.tar.gz

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
