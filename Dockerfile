# A GPU worker for Dataflow or Flink. It has not been built or run; see docs/clusters.md.
# Python and Beam must have the versions of the machine that submits the job.
ARG PYTHON=3.11
ARG BEAM=2.78.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM} AS beam
FROM python:${PYTHON}-slim

# PyPI's torch brings the CUDA libraries. The host mounts the driver.
ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64 NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[aws,gcp,web]" \
    && rm -r /src

COPY --from=beam /opt/apache/beam /opt/apache/beam
ENTRYPOINT ["/opt/apache/beam/boot"]
