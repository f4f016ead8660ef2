# A server-side apply takes both create and patch, and the record takes update.
expect: deny
user: installer
cluster: [{base: installer-role, rules: [{apiGroups: [""], resources: [secrets], verbs: [create, get, list]}, {apiGroups: [apps], resources: [deployments], verbs: [get]}]}, {base: installer-binding}]
write: {helmRelease: {applyMethod: ssa, objects: [{base: deployment}]}}
