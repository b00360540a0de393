# Builds and checks the packages for each platform. A version tag also drafts a release. No registry is written to.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Platforms have Node's names. The programs for Linux are static, so the runner's glibc does not matter.
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, program: crowfly }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, program: crowfly }
          - { platform: darwin-x64, runner: macos-15-intel, program: crowfly }
          - { platform: darwin-arm64, runner: macos-15, program: crowfly }
          - { platform: win32-x64, runner: windows-2025, program: crowfly.exe }
    runs-on: ${{ matrix.runner }}
    env:
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Install musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends musl-tools
          rustup target add "$(uname -m)-unknown-linux-musl"
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: python packaging/check.py --route wheel --route npm
      - name: Ask a question beside an old glibc, and beside musl
        if: runner.os == 'Linux'
        run: |
          for image in centos:7 alpine:3; do
            docker run --rm --network none --volume "$PWD:/checkout:ro" "$image" \
              /checkout/target/packages/crowfly --root /checkout/examples/shop symbol Order.amount
          done
      - name: Collect the program and the wheel
        run: mkdir built && cp "target/packages/$PROGRAM" target/packages/*.whl built
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: built
          if-no-files-found: error

  gather:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: built
      - name: Make the archives, the npm package and the checksums
        run: |
          mkdir dist
          mv built/*/*.whl dist
          chmod +x built/*/crowfly*
          python3 packaging/pack_npm.py --out dist built/*/crowfly*
          for folder in built/*; do
            cp README.md LICENSE-APACHE LICENSE-MIT "$folder"
            tar -czf "dist/crowfly-${folder#built/}.tar.gz" -C "$folder" .
          done
          cd dist
          sha256sum -- crowfly* > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
