FROM maven:3.9-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --quiet -Pdist package -Dmaven.test.skip -Ddist.target=folder

FROM debian:13-slim
RUN useradd --create-home --uid 10001 mcp
COPY --from=build /source/target/dist-work/mcp-clickhousex /opt/mcp-clickhousex
USER 10001
WORKDIR /home/mcp
ENV MCP_CLICKHOUSE_HTTP_HOST=0.0.0.0
EXPOSE 8000
ENTRYPOINT ["/opt/mcp-clickhousex/bin/mcp-clickhousex"]
CMD ["--http"]
