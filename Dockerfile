# Both stages need the same Python, since the environment is copied from one to the other.
FROM python:3.13.7-slim-bookworm@sha256:adafcc17694d715c905b4c7bebd96907a1fd5cf183395f0ebc4d3428bd22d92d AS build
WORKDIR /src
COPY LICENSE README.md constraints.txt pyproject.toml ./
COPY exporter ./exporter
RUN python -m venv /opt/exporter \
 && /opt/exporter/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13.7-slim-bookworm@sha256:adafcc17694d715c905b4c7bebd96907a1fd5cf183395f0ebc4d3428bd22d92d
COPY --from=build /opt/exporter /opt/exporter
ENV PATH=/opt/exporter/bin:$PATH \
    PYTHONDONTWRITEBYTECODE=1 \
    CONVERGENCE_WEB_LISTEN_ADDRESS=:10074
# By number, so that Kubernetes can tell that it is not root.
USER 65532:65532
EXPOSE 10074
# With no shell in between, the exporter is process 1 and gets the signals.
ENTRYPOINT ["convergence-exporter"]
CMD ["serve"]
