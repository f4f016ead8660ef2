# An update that changes only the number of replicas is not judged again.
expect: quiet
old: {base: web}
write: {base: web, metadata: {labels: {team: shop}}, spec: {replicas: 3}}
