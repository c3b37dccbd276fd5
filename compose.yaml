# docker compose up -d; docker compose logs then shows the token that the first start made.
services:
  oncostage:
    build: .
    image: oncostage
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      ONCOSTAGE_EXAMPLE: "true"
      ONCOSTAGE_TOKEN: ${ONCOSTAGE_TOKEN:-}
    volumes:
      - data:/data
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
