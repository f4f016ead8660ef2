# The chart requires a token.
expect: deny
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values-bundled, global: {codefresh: {userToken: null}}}}}
