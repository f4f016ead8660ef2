# The release brings the pods behind the webhook.
expect: warn
cluster: [{base: guard}, {base: guard-service}]
write: {helmRelease: {objects: [{base: settings}, {base: guard-deployment}]}}
