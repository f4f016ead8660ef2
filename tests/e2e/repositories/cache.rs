//! The cache of builds saves work, and changes no result.

use tempfile::TempDir;

use super::{Repository, deployment, flux};
use crate::support::objects::PLANTED;
use crate::support::{TOOLS, in_parallel, printed};

#[test]
fn only_what_has_changed_is_built_again_and_no_secret_is_kept() {
    let (mut repository, cache) = (Repository::of(&[]), TempDir::new().unwrap());
    for name in ["a", "b", "c"] {
        repository.write(&format!("prod/{name}.yaml"), &flux(name, &format!("{{path: ./{name}}}")));
        repository.write(&format!("{name}/kustomization.yaml"), &format!("resources: [../base]\nnamePrefix: {name}-"));
    }
    repository.write("base/kustomization.yaml", "resources: [web.yaml]");
    repository.write("base/web.yaml", &deployment("web", "1GB"));
    let log = repository.folder.path().join(".log");
    let script = format!(
        "[ $1 = version ] && exit\necho >>{}\nshift\nexec {}/kubectl kustomize \"$@\"",
        log.display(),
        TOOLS.display()
    );
    repository.stand_in("kustomize", &script);
    let check = || printed(&repository.command(&["."]).env("XDG_CACHE_HOME", cache.path()).output().unwrap());
    let counted = || {
        repository.write(".log", "");
        (check(), repository.read(".log").len())
    };
    let uncached = printed(&repository.check(&["."]));
    assert!(uncached.contains("base/web.yaml:"), "{uncached}");
    in_parallel(3, 3, |_| assert_eq!(check(), uncached));
    assert_eq!(counted(), (uncached.clone(), 0));

    let entries = || cache.path().join("forecheck").read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries().for_each(|entry| std::fs::write(&entry, &std::fs::read(&entry).unwrap()[..60]).unwrap());
    assert_eq!([counted(), counted()], [(uncached.clone(), 3), (uncached, 0)]);

    let generator = format!("namespace: shop\nsecretGenerator: [{{name: login, literals: [password={PLANTED}]}}]");
    repository.write("c/kustomization.yaml", &generator);
    assert_eq!([counted().1, counted().1, entries().count()], [1, 1, 3]);
    repository.write("base/web.yaml", &deployment("web", "1Gi"));
    let (said, builds) = counted();
    assert!(builds == 3 && said.contains("no findings"), "{builds}: {said}");
}
