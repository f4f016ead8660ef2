# ARC keeps ".git" as part of the name.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubConfigUrl: "https://github.com/example-org/app.git"}
