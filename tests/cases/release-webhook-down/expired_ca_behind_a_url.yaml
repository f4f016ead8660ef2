# No call can succeed, wherever it goes.
expect: deny
cluster: [{base: guard, webhooks: [{base: guard-webhook, clientConfig: {service: null, url: "https://guard.example.test", caBundle: <expired.crt in base64>}}]}]
write: {helmRelease: {objects: [{base: settings}]}}
