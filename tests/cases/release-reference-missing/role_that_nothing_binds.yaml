# A role gives no permission until it is bound.
expect: warn
write: {helmRelease: {objects: [{base: web}, {base: operator}, {base: maker-account}, {base: maker-role}]}}
