//! What forecheck adds to a real `helm upgrade` of 500 objects.

use crate::load::Timings;
use crate::support::Scene;
use crate::support::objects::{merged, stream};
use crate::support::relay::FaultyPath;
use crate::{samples, sized};

pub fn run() {
    let mut scene = samples::scene();
    let objects = samples::services(sized(100), |_| "github-token".to_owned());
    let stamp = "metadata: {annotations: {revision: 'r{{ .Release.Revision }}'}}";
    let chart = scene.chart("shop", &stream(&objects.iter().map(|it| merged(it.clone(), stamp)).collect::<Vec<_>>()));
    let upgrade = |scene: &Scene| {
        let said = scene.succeeds("helm", &["upgrade", "--install", "shop", &chart, "--history-max", "3"]);
        assert!(!said.contains("release-"), "{said}");
    };
    upgrade(&scene);
    let (mut off, mut on) = (Timings::default(), Timings::default());
    for _ in 0..7 {
        for (label, timings) in [("'true'", &mut off), ("null", &mut on)] {
            scene.label_namespace(&format!("forecheck.dev/ignore: {label}"));
            timings.add(Timings::of(1, || upgrade(&scene)));
        }
    }
    // The relay that counts is slow, so it comes last.
    let path = FaultyPath::insert(&mut scene);
    upgrade(&scene);
    path.take_requests();
    upgrade(&scene);
    let (off, on) = (off.milliseconds(50), on.milliseconds(50));
    println!("\n| Objects | Unjudged, ms | Judged, ms | Added | API requests |\n|---|---|---|---|---|");
    println!(
        "| {} | {off:.0} | {on:.0} | {:.1}% | {} |",
        objects.len(),
        (on / off - 1.0) * 100.0,
        path.take_lookups().len()
    );
}
