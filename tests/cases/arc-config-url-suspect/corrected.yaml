# A set with an unusable URL never registered.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {githubConfigUrl: "github"}
write: {base: runner-set}
