name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests take Prometheus and Chromium from Debian's packages.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run
  image:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: docker build --tag convergence-exporter .
      - name: Judge a saved cluster in the image, with rules
        run: >-
          docker run --rm --read-only --volume "$PWD:/src:ro" convergence-exporter
          check -f /src/tests/scenarios/seldon/all-serving/cluster.json
          --rules /src/tests/tables/rules.yaml
