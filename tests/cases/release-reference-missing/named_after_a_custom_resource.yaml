# Operators name what they make after their resource.
expect: quiet
write: {helmRelease: {objects: [{base: web}, {apiVersion: db.example.test/v1, kind: Postgres, metadata: {name: database}}]}}
