# An operator may write the Secret that its resource names.
expect: quiet
write:
  helmRelease:
    objects: [{base: web}, {apiVersion: db.example.test/v1, kind: Postgres, metadata: {name: main}, spec: {writeSecretTo: database}}]
