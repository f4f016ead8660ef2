//! The image probe, against a stand-in registry.

use crate::cli::forecheck_with;
use crate::support::outside::Outside;
use crate::support::{assert_says, printed};

const POD: &str = "
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - {name: there, image: 'images.example.test/shop/web:1'}
    - {name: gone, image: 'images.example.test/shop/web:2'}
    - {name: again, image: 'images.example.test/shop/web:2'}
    - {name: unlisted, image: 'other.example.test/shop/web:2'}
";

#[test]
fn a_listed_registry_is_asked_once_for_each_image() {
    let outside = Outside::start();
    let arguments = ["check", "--allow-host", "images.example.test"];
    let said = printed(&forecheck_with(&outside.environment(), &arguments, POD));
    assert_says(&said, &["release-image-missing", "has no image \"images.example.test/shop/web:2\""]);
    assert!(!said.contains("no image \"images.example.test/shop/web:1\""), "{said}");

    let requests = outside.take_requests();
    let count = |text: &str| requests.iter().filter(|request| request.contains(text)).count();
    // Each manifest is asked for without a token and then with the one that the repository shares.
    assert_eq!([count("/manifests/1"), count("/manifests/2"), count("/service/token?")], [2, 2, 1]);
    assert_eq!([count("authorization:"), count("other.example.test")], [2, 0]);
}
