# The Service may be the next write, so this is never denied.
expect: warn
config: {rules: {release-target-missing: deny}}
write: {base: web-ingress}
