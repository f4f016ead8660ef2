# A field that was wrong before does not excuse a new mistake in it.
rule: arc-config-url
expect: deny
fixtures: [arc-namespace, arc-controller]
old: {base: runner-set, spec: {githubConfigUrl: "https://github.com"}}
write: {base: runner-set, spec: {githubConfigUrl: "https://github.com/a/b/c"}}
