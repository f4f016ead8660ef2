# GitHub ignores case, and knows nothing of namespaces.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: runner-set, metadata: {namespace: team}, spec: {githubConfigUrl: "https://github.com/Example-Org/"}}
write: {base: runner-set}
