name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: ./mvnw --batch-mode --no-transfer-progress verify
      - name: The tag names the JAR's version
        run: test "$(java -jar target/mcp-clickhousex.jar --version)" = "mcp-clickhousex ${GITHUB_REF_NAME#v}"
      - name: A second build, in another folder, gives the same bytes
        run: |
          git worktree add --detach "$RUNNER_TEMP/second build"
          cd "$RUNNER_TEMP/second build"
          ./mvnw --batch-mode --no-transfer-progress package -Dmaven.test.skip
          cmp target/mcp-clickhousex.jar "$GITHUB_WORKSPACE/target/mcp-clickhousex.jar"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: target/mcp-clickhousex.jar*
          if-no-files-found: error

  # Apart from the build, so that no plugin or test runs with the right to write.
  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: sha256sum --check mcp-clickhousex.jar.sha256
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes mcp-clickhousex.jar mcp-clickhousex.jar.sha256
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
