# From the repository's root: docker build -f deploy/Dockerfile -t duecourse .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml setup.cfg requirements.txt README.md ./
COPY compliance_site compliance_site
COPY recurrence recurrence
COPY support_end support_end
COPY alerts alerts
COPY scans scans
COPY core core
COPY locale locale
RUN python -m venv /opt/duecourse \
    && /opt/duecourse/bin/pip install --no-cache-dir -c requirements.txt ".[production,storages,anymail,apprise]"

FROM python:3.11-slim-bookworm
# Git sources need git 2.37 or later. Bookworm has 2.39.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /var/lib/duecourse duecourse \
    && install --directory --owner duecourse --mode 700 /var/lib/duecourse
COPY --from=build /opt/duecourse /opt/duecourse
COPY deploy/gunicorn.conf.py /etc/duecourse/
ENV PATH=/opt/duecourse/bin:$PATH DATA_DIR=/var/lib/duecourse PYTHONUNBUFFERED=1
USER duecourse
WORKDIR /etc/duecourse
VOLUME /var/lib/duecourse
EXPOSE 8000
CMD ["gunicorn", "--config", "gunicorn.conf.py", "--bind", "0.0.0.0:8000"]
