name: Packages

# Builds every installable form on its own platform, and tests it there as installed.
on:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  forms:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - {platform: linux-x64, runner: ubuntu-latest, build: ./mvnw -Dengine}
          - {platform: linux-arm64, runner: ubuntu-24.04-arm, build: ./mvnw -Dengine}
          - {platform: macos-arm64, runner: macos-latest, build: ./mvnw -Dengine}
          - {platform: macos-x64, runner: macos-15-intel, build: ./mvnw -Dengine}
          # There is no embedded engine for Windows, so no query runs there but those of the rehearsal.
          - {platform: windows-x64, runner: windows-latest, build: ./mvnw.cmd -Dexcluded.embedded=embedded}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # This one is packed. Maven's search for JDKs does not reach into the runner's tool cache, so it is told the path.
      - id: packed
        uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      # The last one is the default, and compiles the JAR.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: The tests make their certificates with OpenSSL 3
        if: runner.os == 'macOS'
        run: echo "$(brew --prefix openssl@3)/bin" >> "$GITHUB_PATH"
      - name: Fetch the schema that server.json names
        run: curl -fsSL -o server.schema.json "$(jq -j '."$schema"' src/dist/server.json)"
      - run: >
          ${{ matrix.build }} --batch-mode --no-transfer-progress -Pdist verify "-Ddist.jdk=$PACKED_JDK"
          -Ddist.schema=server.schema.json "-Ddist.namespace=io.github.$GITHUB_REPOSITORY_OWNER"
        env:
          PACKED_JDK: ${{ steps.packed.outputs.path }}
      - name: Leave the files that all platforms share to one of them
        if: matrix.platform != 'linux-x64'
        run: rm target/dist/server.json target/dist/npm/mcp-clickhousex-[0-9]*.tgz
      - uses: actions/upload-artifact@v6
        with:
          name: forms-${{ matrix.platform }}
          path: target/dist
          compression-level: 0
          retention-days: 3
          if-no-files-found: error

  image:
    name: Image for ${{ matrix.arch }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-latest}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker build --tag "mcp-clickhousex:$ARCH" .
      - name: The image starts from its cache, and serves HTTP
        run: |
          docker run --detach --name server --publish 127.0.0.1:8000:8000 --env _JAVA_OPTIONS=-XX:AOTMode=on \
            --env MCP_CLICKHOUSE_HTTP_AUTH_TOKEN="$(openssl rand -hex 32)" \
            --env MCP_CLICKHOUSE_HTTP_ALLOWED_HOSTS=127.0.0.1:8000 "mcp-clickhousex:$ARCH"
          trap 'docker logs server; docker stop server' EXIT
          curl --fail --retry 20 --retry-delay 1 --retry-all-errors http://127.0.0.1:8000/health/live
      - run: docker save --output "image-$ARCH.tar" "mcp-clickhousex:$ARCH"
      - uses: actions/upload-artifact@v6
        with:
          name: image-${{ matrix.arch }}
          path: image-*.tar
          retention-days: 3
          if-no-files-found: error
