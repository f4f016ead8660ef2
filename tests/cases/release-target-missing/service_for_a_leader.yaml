# The pods may label their leader.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: deployment}
      - {base: web-service, spec: {selector: {active: "true"}}}
      - {base: maker-role, rules: [{apiGroups: [""], resources: [pods], verbs: [patch]}]}
      - {base: maker-binding}
