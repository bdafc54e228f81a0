# One image for every service and verb. From the project's root: docker build -f deploy/Dockerfile -t croupier .
FROM python:3.11-slim-bookworm AS build
WORKDIR /src
RUN python -m venv /opt/croupier
COPY pyproject.toml constraints.txt README.md ./
COPY services services
RUN /opt/croupier/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home croupier \
    && install -d -o croupier -g croupier -m 700 /data /keys
COPY --from=build /opt/croupier /opt/croupier
ENV PATH=/opt/croupier/bin:$PATH \
    CROUPIER_DATA=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000 9100
ENTRYPOINT ["croupier"]
CMD ["--help"]
