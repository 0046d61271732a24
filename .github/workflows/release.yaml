# CONTRIBUTING.md lists the variables and secrets that this needs.
name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
jobs:
  ci:
    uses: ./.github/workflows/ci.yaml
  publish:
    needs: ci
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: read
      id-token: write # for the package index's trusted publishing
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: azure/setup-helm@v5
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - name: Check that the tag is the version
        run: |
          version="${GITHUB_REF_NAME#v}"
          grep -Fx "__version__ = \"$version\"" exporter/model/version.py
          grep -Fx "version: $version" charts/convergence-exporter/Chart.yaml
          echo "VERSION=$version" >> "$GITHUB_ENV"
      - name: Build the wheel and the chart
        run: |
          pip install --constraint constraints.txt build
          python -m build --wheel
          sed -i "s|^  registry: \"\"|  registry: ${REGISTRY:?}|" charts/convergence-exporter/values.yaml
          helm package charts/convergence-exporter
      - name: Publish the image and the chart
        env:
          LOGIN: ${{ secrets.REGISTRY_USER }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          echo "$PASSWORD" | docker login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin
          echo "$PASSWORD" | helm registry login "${REGISTRY%%/*}" --username "$LOGIN" --password-stdin
          docker buildx build --platform linux/amd64,linux/arm64 --push \
            --tag "$REGISTRY/convergence-exporter:$VERSION" .
          helm push "convergence-exporter-$VERSION.tgz" "oci://$REGISTRY/charts"
      - name: Publish the wheel
        uses: pypa/gh-action-pypi-publish@release/v1
