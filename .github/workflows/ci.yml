name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  actionlint:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.12

  verify:
    name: Java ${{ matrix.java }}, ${{ matrix.engine }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - java: 17
            engine: embedded engine
          - java: 25
            engine: embedded engine
          - java: 17
            engine: ClickHouse 24.8
            options: -Ptestcontainers,old-server -Dclickhouse.image=clickhouse/clickhouse-server:24.8
          - java: 25
            engine: latest ClickHouse
            options: -Ptestcontainers -Dclickhouse.image=clickhouse/clickhouse-server:latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - run: ./mvnw --batch-mode --no-transfer-progress verify ${{ matrix.options }}

  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: ./mvnw --batch-mode --no-transfer-progress package -DskipTests
      - run: java -jar target/mcp-clickhousex.jar demo
      - name: setup writes an entry with an archive
        run: |
          java -jar target/mcp-clickhousex.jar setup claude-desktop --write
          grep SharedArchiveFile "$HOME/Library/Application Support/Claude/claude_desktop_config.json"

  # There is no embedded engine for Windows, so no query runs here but those of setup's rehearsal.
  windows:
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - run: .\mvnw.cmd --batch-mode --no-transfer-progress package -Dtest=WindowsFileNameTest
        shell: cmd
      - name: setup finds the packaged Claude Desktop, and a second run replaces the archive
        shell: bash
        run: |
          package="$LOCALAPPDATA/Packages/Claude_test"
          mkdir -p "$package"
          java -jar target/mcp-clickhousex.jar setup claude-desktop --write
          java -jar target/mcp-clickhousex.jar setup claude-desktop --write
          grep SharedArchiveFile "$package/LocalCache/Roaming/Claude/claude_desktop_config.json"
