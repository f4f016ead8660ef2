//! Runs the `postRenderers` of a HelmRelease, which are patches and images for kustomize.

use serde_json::{Value, json};

use super::digest::Digest;
use super::failure::Failure;
use super::kustomize::{COMMANDS, asker_itself};
use super::tools::{BuildDir, Call};
use crate::formats::json::{Json, tree};
use crate::formats::wording::escape_controls_in_json;
use crate::gitops::Run;
use crate::input::{self, Origin};

/// Carries each object's position through kustomize.
const POSITION: &str = "forecheck.dev/position";

pub type Objects = Vec<(Value, Origin)>;

/// `settings` are those of one renderer.
pub async fn apply(settings: &Value, objects: Objects, asker: &Origin, run: &Run<'_>) -> Result<Objects, Failure> {
    // Only these keys are passed on, so that kustomize reads no file.
    let patches = settings["patches"].items().iter().map(|it| json!({"patch": it["patch"], "target": it["target"]}));
    let kustomization =
        json!({"resources": ["objects.yaml"], "patches": patches.collect::<Vec<_>>(), "images": settings["images"]});
    let mut stream = String::new();
    let mut origins = Vec::new();
    for (position, (mut object, origin)) in objects.into_iter().enumerate() {
        tree::overlay(&mut object, json!({"metadata": {"annotations": {POSITION: position.to_string()}}}));
        stream += &format!("---\n{}\n", escape_controls_in_json(&object.to_string()));
        origins.push(origin);
    }
    let build = async |build_dir: &BuildDir<'_>| {
        build_dir.write("objects.yaml", &stream)?;
        build_dir.write("kustomization.yaml", &escape_controls_in_json(&kustomization.to_string()))?;
        // The error could quote a Secret that the chart has rendered.
        let explain = &|_: &str| "its postRenderers cannot be applied".to_owned().into();
        let input = Some(Digest::of(&stream).and(kustomization.to_string()));
        let call = Call { commands: &COMMANDS, arguments: &[".".to_owned()], fetches: false, input, explain };
        build_dir.run(call).await.map(Into::into)
    };
    run.tools.limits.hold(stream.len())?;
    let text = run.tools.once(format!("{kustomization} {stream}"), build).await?.text;
    let mut rendered = Vec::new();
    let read = input::documents(&text, |mut document| {
        let annotations = document.value.pointer_mut("/metadata/annotations").and_then(Value::as_object_mut);
        let position = annotations.and_then(|all| all.remove(POSITION)?.text().parse::<usize>().ok());
        let origin = position.and_then(|position| origins.get(position)).cloned();
        rendered.push((document.value, origin.unwrap_or_else(|| asker_itself(asker))));
    });
    read.map(|()| rendered).map_err(|error| format!("kustomize's output cannot be read at {error}").into())
}
