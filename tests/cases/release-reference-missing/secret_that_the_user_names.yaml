# A name from the user's own values is meant to exist, whatever the chart may create.
expect: warn
write:
  helmRelease:
    values: {existingSecret: database}
    objects: [{base: web}, {base: operator}, {base: maker-account}, {base: maker-role}, {base: maker-binding}]
