expect: warn
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "web:1 "}]}}}}
