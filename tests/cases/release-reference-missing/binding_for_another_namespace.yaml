expect: warn
write: {helmRelease: {objects: [{base: maker-account}, {base: maker-role}, {base: maker-binding, subjects: [{kind: ServiceAccount, name: maker, namespace: upstream}]}]}}
