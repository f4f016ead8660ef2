# A registered set keeps its scale-set id.
expect: warn
fixtures: [arc-namespace, arc-controller]
old: {base: runner-set}
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/other-org"}
