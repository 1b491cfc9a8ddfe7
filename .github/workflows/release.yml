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

  digests:
    name: The engine is pinned on every platform
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/check-engine-digests

  packages:
    needs: digests
    uses: ./.github/workflows/packages.yml

  # Apart from the builds, so that no plugin or test runs with a secret or the right to write.
  github:
    needs: [build, packages]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - uses: actions/download-artifact@v7
        with:
          pattern: forms-*
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes mcp-clickhousex* server.json
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  npm:
    needs: github
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: forms-*
          merge-multiple: true
      - name: Publish the platforms, and then the launcher that needs them
        run: |
          registry=$(npm config get registry)
          registry=${registry#*:}
          npm config set "${registry%/}/:_authToken" "$NPM_TOKEN"
          for package in ./npm/mcp-clickhousex-[a-z]*.tgz ./npm/mcp-clickhousex-[0-9]*.tgz; do
            # A version can be published only once, so a second run of this job passes over what the first one did.
            release=$(tar -xzOf "$package" package/package.json | jq -r '.name + "@" + .version')
            [ -n "$(npm view "$release" version 2>/dev/null)" ] || npm publish "$package"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          npm_config_registry: ${{ vars.NPM_REGISTRY }}

  # The MCP registry looks the package up in npm.
  mcp-registry:
    needs: npm
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: forms-linux-x64
      - run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
          tar -xzf mcp-publisher_linux_amd64.tar.gz mcp-publisher
        env:
          GH_TOKEN: ${{ github.token }}
      - run: ./mcp-publisher login github-oidc
      - run: ./mcp-publisher publish

  container:
    needs: github
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: image-*
          merge-multiple: true
      - name: Push both images under one name
        run: |
          docker login --username "$USERNAME" --password-stdin ${REGISTRY:+"$REGISTRY"} <<< "$TOKEN"
          image=${REGISTRY:+$REGISTRY/}${GITHUB_REPOSITORY_OWNER,,}/mcp-clickhousex
          version=${GITHUB_REF_NAME#v}
          for arch in amd64 arm64; do
            docker load --input "image-$arch.tar"
            docker tag "mcp-clickhousex:$arch" "$image:$version-$arch"
            docker push "$image:$version-$arch"
          done
          docker buildx imagetools create --tag "$image:$version" --tag "$image:latest" "$image:$version"-{amd64,arm64}
        env:
          REGISTRY: ${{ vars.CONTAINER_REGISTRY }}
          USERNAME: ${{ vars.CONTAINER_USERNAME || github.repository_owner }}
          TOKEN: ${{ secrets.CONTAINER_TOKEN }}
