# MINNORM_HOST=maths.example.edu docker compose -f assets/hosting/compose.yaml up --build
services:
  first: &replica
    build: ../..
    read_only: true
    restart: unless-stopped
    environment: &settings
      MINNORM_HOST: ${MINNORM_HOST:-}
      MINNORM_PREFIX: course
      MINNORM_CLASS_LETTER: A
    volumes: ["first:/classes"]
  second:
    <<: *replica
    environment:
      <<: *settings
      MINNORM_CLASS_LETTER: B
    volumes: ["second:/classes"]
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    depends_on: [first, second]
    ports: ["8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
volumes:
  first:
  second:
