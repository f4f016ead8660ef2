expect: warn
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: web, args: ["--id=$(POD_NAM)"], env: [{name: URL, value: "http://$(POD_NAME)"}, {name: POD_NAME, value: a}]}]}}}}
