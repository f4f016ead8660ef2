# Charts ship such Jobs to get past this very error.
expect: warn
base: selector-upgrade
write:
  helmRelease:
    status: pending-upgrade
    revision: 2
    objects:
      - {base: maker-role, metadata: &hook {annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-weight: "-1"}}, rules: [{apiGroups: [apps], resources: [deployments], verbs: [delete]}]}
      - {base: maker-binding, metadata: *hook}
      - {base: setup-hook, spec: {template: {spec: {serviceAccountName: maker}}}}
      - {base: relabelled}
