# The weight counts before the name, and a hook is deleted only when all hooks of its event have succeeded.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: migration, metadata: {name: apply-schema}}
      - {base: database-hook, metadata: {annotations: {helm.sh/hook-weight: "-1", helm.sh/hook-delete-policy: hook-succeeded}}}
