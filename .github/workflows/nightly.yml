name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  large:
    name: Every test, with large counts of generated input
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The log shows the seed, with which a failure can be repeated.
      - run: ./mvnw --batch-mode --no-transfer-progress verify -Dtests.large=true -Dproperty.seed=${{ github.run_number }}

  packages:
    uses: ./.github/workflows/packages.yml
