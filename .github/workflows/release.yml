name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binary:
    strategy:
      matrix:
        include:
          # A binary runs on the glibc that built it or a newer one, so Linux builds on an old runner.
          - { runner: ubuntu-22.04, platform: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, platform: linux-arm64 }
          - { runner: macos-14, platform: macos-arm64 }
          - { runner: macos-15-intel, platform: macos-x86_64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build
        run: |
          python -m venv "$RUNNER_TEMP/build"
          "$RUNNER_TEMP/build/bin/pip" install '.[bundle]'
          "$RUNNER_TEMP/build/bin/pyinstaller" bundle/sayso.spec
          cp -R LICENSE LICENSES NOTICE.md dist/sayso/
      - name: Check the version, a verdict and the model
        run: |
          test "$(dist/sayso/sayso --version)" = "sayso ${GITHUB_REF_NAME#v}"
          export CLAUDE_CONFIG_DIR="$RUNNER_TEMP/claude"
          dist/sayso/sayso install
          dist/sayso/sayso doctor
      - run: tar -C dist -czf "sayso-${{ matrix.platform }}.tar.gz" sayso
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: sayso-*.tar.gz

  release:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --wheel
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: cd dist && sha256sum -- sayso-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
