# The string "false" does not turn a subchart off.
expect: quiet
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values, argo-cd: {enabled: 'false'}}}}}
