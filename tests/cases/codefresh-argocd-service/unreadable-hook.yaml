# Values that are not valid YAML are not judged.
expect: unchecked
fixtures: [argo-cd]
write: {base: codefresh-hook, data: {values.yaml: 'global: {codefresh: ['}}
