# None of these starts a pod during an install.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web, spec: {replicas: 0}}
      - {base: migration, metadata: {name: test, annotations: {helm.sh/hook: test}}}
      - {base: migration, metadata: {annotations: {helm.sh/hook: pre-upgrade}}}
