FROM node:22-bookworm-slim AS node

FROM python:3.11-bookworm AS build
COPY --from=node /usr/local /opt/node
RUN python -m venv /opt/weldweb
ENV PATH=/opt/weldweb/bin:$PATH:/opt/node/bin
WORKDIR /source
COPY . .
# As constraints, the lock gives the tested versions and leaves out the tools for development.
RUN pip install --no-cache-dir --constraint requirements.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home weldweb \
    && install --directory --owner weldweb --mode 700 /data
COPY --from=build /opt/weldweb /opt/weldweb
ENV PATH=/opt/weldweb/bin:$PATH WELDWEB_HOME=/data
USER weldweb
WORKDIR /home/weldweb
VOLUME /data
EXPOSE 8000
CMD ["weldweb", "serve", "--host", "0.0.0.0"]
