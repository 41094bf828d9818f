# Any image with Python 3.15 or later and its venv module will do.
ARG BASE=python:3.15-slim

FROM ${BASE} AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md ./
COPY minnorm_core minnorm_core
COPY app app
COPY assets assets
RUN python3 -m venv /opt/minnorm \
    && /opt/minnorm/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM ${BASE}
COPY --from=build /opt/minnorm /opt/minnorm
# /dev/shm stays writable under a read-only root.
ENV PATH=/opt/minnorm/bin:$PATH PORT=5006 MINNORM_WORKERS=2 HOME=/dev/shm TMPDIR=/dev/shm
# Classes outlive the container in a volume. A container's own address is no use to a phone.
RUN install -d -o 10001 -g 10001 /classes
VOLUME /classes
ENV MINNORM_CLASSES=/classes/classes.sqlite MINNORM_OWN_ADDRESSES=hidden
USER 10001:10001
EXPOSE 5006
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as web; prefix = ('/' + os.getenv('MINNORM_PREFIX', '').strip('/')).rstrip('/'); web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:' + os.environ['PORT'] + prefix + '/health')"]
CMD ["minnorm", "serve", "--address", "0.0.0.0"]
