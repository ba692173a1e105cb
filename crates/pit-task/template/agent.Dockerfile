FROM python:3.12.11-slim-bookworm

# Harbor's Terminus-2 agent works in tmux and records with asciinema, and cannot fetch them offline.
RUN apt-get update && apt-get install -y --no-install-recommends tmux && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir numpy==2.2.6 pandas==2.2.3 PyYAML==6.0.2 asciinema==2.4.0

COPY app /app
RUN mkdir -p /app/output
WORKDIR /app
