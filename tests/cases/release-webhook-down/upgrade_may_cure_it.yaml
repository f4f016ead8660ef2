# Helm goes on after the refused ConfigMap, and the new operator may mend its webhook.
expect: warn
cluster: [{base: guard}, {base: settings}, {base: operator}, {helmRelease: {status: deployed, objects: [{base: settings}, {base: operator}]}}]
write:
  helmRelease:
    {status: pending-upgrade, revision: 2, objects: [{base: settings, data: {a: b}}, {base: operator, spec: {replicas: 2}}]}
