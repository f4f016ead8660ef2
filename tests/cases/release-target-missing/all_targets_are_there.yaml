# A target port that is a number needs no declared port.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service}
      - {base: web-ingress}
      - {base: web-autoscaler}
