# A requester who may not read the Secret does not learn whether it exists.
expect: unchecked
user: tenant
write: {helmRelease: {objects: [{base: web, metadata: {namespace: payments}}]}}
