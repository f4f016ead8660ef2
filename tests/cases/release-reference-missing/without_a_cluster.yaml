# Files alone cannot show that a Secret is absent.
expect: quiet
check: {offline: true, files: {web.yaml: [{base: web}]}}
