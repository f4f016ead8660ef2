# With no Argo CD anywhere, the remedy offers the bundled one.
expect: deny
alsoDenied: [codefresh-argocd-version]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values-0.30}}}}
