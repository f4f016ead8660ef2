# That works.
expect: quiet
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {proxy: {https: {url: "proxy.example.test:3128"}}}}
