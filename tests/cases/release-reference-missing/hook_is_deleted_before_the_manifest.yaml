# The Secret is gone by the time the Deployment is created.
expect: warn
write:
  helmRelease:
    objects: [{base: web}, {base: database-hook, metadata: {annotations: {helm.sh/hook-delete-policy: "before-hook-creation, hook-succeeded"}}}]
