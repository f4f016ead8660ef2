# Git credentials are optional.
expect: quiet
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {runtime: {gitCredentials: {username: ''}}}}}}
