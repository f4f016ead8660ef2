# forecheck does not evaluate CEL.
expect: warn
cluster: [{base: guard, webhooks: [{base: guard-webhook, matchConditions: [{name: some, expression: "true"}]}]}]
write: {helmRelease: {objects: [{base: settings}]}}
