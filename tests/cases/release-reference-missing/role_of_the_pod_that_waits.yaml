# The only pod that may create the Secret cannot start without it.
expect: warn
write:
  helmRelease:
    objects: [{base: web, spec: {template: {spec: {serviceAccountName: maker}}}}, {base: maker-account}, {base: maker-role}, {base: maker-binding}]
