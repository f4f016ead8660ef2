expect: warn
cluster: [{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: team, namespace: argocd}, spec: {sourceRepos: ["https://other.example.test/*"], destinations: [{server: "*", namespace: "*"}]}}]
write: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: team, source: {repoURL: "https://git.example.test/shop.git", path: a}, destination: {server: "https://kubernetes.default.svc", namespace: shop}}}
