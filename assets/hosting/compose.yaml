# MINNORM_HOST=maths.example.edu docker compose -f assets/hosting/compose.yaml up --build
services:
  first: &replica
    build: ../..
    read_only: true
    restart: unless-stopped
    environment:
      MINNORM_HOST: ${MINNORM_HOST:-}
      MINNORM_PREFIX: course
  second: *replica
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    depends_on: [first, second]
    ports: ["8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
