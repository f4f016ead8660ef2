expect: quiet
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, args: ["$(hostname) $$(LATER) $(DB_SERVICE_HOST) $(MODE)"], env: [{name: MODE, value: a}]}]}}}}
