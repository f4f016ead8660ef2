expect: warn
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, readinessProbe: {httpGet: {port: http}}}, {name: proxy, image: proxy, ports: [{name: http, containerPort: 80}]}]}}}}
