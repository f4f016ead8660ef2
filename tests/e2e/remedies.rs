//! Each command that a message prints is run as printed, before the real controllers, and ends in a working install.

use std::process::Output;

use serde_json::Value;

use crate::support::objects::{fixture_text, one, stream};
use crate::support::{Lab, Scene, assert_says, eventually, printed};

struct Story<'a> {
    scene: &'a Scene,
    namespace: String,
    bases: Value,
    steps: Value,
}

impl Story<'_> {
    fn objects(&self, key: &str) -> Vec<Value> {
        let object = |pair: &Value| {
            let mut object = self.bases[pair[0].as_str().unwrap()].clone();
            json_patch::merge(&mut object, &pair[1]);
            object
        };
        self.steps[key].as_array().into_iter().flatten().map(object).collect()
    }

    /// Runs a command line in the folder above the chart, while a stand-in for the kubelet starts the pods.
    fn shell(&self, line: &str) -> Output {
        let mut command = Lab::tool("/bin/sh");
        command.args(["-fc", line]).current_dir(self.scene.dir.path());
        command.env("KUBECONFIG", self.scene.lab.dir.join("kubeconfig"));
        std::thread::scope(|scope| {
            let running = scope.spawn(|| command.output().unwrap());
            eventually(90, line, || {
                self.scene.lab.run_pods();
                running.is_finished()
            });
            running.join().unwrap()
        })
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let output = self.shell(line);
        assert!(output.status.success(), "{line}: {}", printed(&output));
        printed(&output)
    }

    /// Writes the chart, and returns the command that ships it.
    fn helm(&self, templates: &str, crds: &str) -> String {
        self.scene.chart("shop", &stream(&self.objects(templates)));
        std::fs::remove_dir_all(self.scene.dir.path().join("shop/crds")).ok();
        for (index, crd) in self.objects(crds).iter().enumerate() {
            self.scene.file(&format!("shop/crds/{index}.yaml"), crd.to_string());
        }
        format!("helm upgrade --install shop ./shop -n {} --timeout 40s", self.namespace)
    }

    fn play(&self) {
        let (steps, namespace) = (&self.steps, &self.namespace);
        self.scene.add_namespace(namespace);
        self.succeeds(&format!("kubectl create serviceaccount default -n {namespace}"));
        self.scene.given(&self.objects("given"));
        if steps["before"].is_array() {
            self.succeeds(&(self.helm("before", "crdsBefore") + " --wait"));
        }
        if let Some(arguments) = steps["then"].as_str() {
            self.succeeds(&format!("kubectl -n {namespace} {arguments}"));
        }

        // Helm 4 prints a warning as a quoted string.
        let said = printed(&self.shell(&self.helm("after", "crds"))).replace("\\\"", "\"");
        let rule = format!("[{}]", steps["rule"].as_str().unwrap());
        let line = said.lines().find(|line| line.contains(&rule)).unwrap_or_else(|| panic!("no {rule} in: {said}"));
        let commands = line.split('`').skip(1).step_by(2).filter(|it| it.starts_with("kubectl ")).enumerate();
        for (_, command) in
            commands.filter(|(at, _)| steps["follow"].as_array().is_none_or(|it| it.contains(&(*at).into())))
        {
            self.succeeds(command);
        }
        let flags: Vec<&str> = steps["flags"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        assert_says(line, &flags);

        let helm = self.helm(if steps["mended"].is_array() { "mended" } else { "after" }, "crds");
        let said = self.succeeds(&format!("{helm} --wait {}", flags.join(" ")));
        assert!(!flags.is_empty() || !said.contains("[release-"), "{said}");
        let proof = format!("kubectl -n {namespace} {}", steps["proof"][0].as_str().unwrap());
        eventually(30, &proof, || printed(&self.shell(&proof)).trim() == steps["proof"][1]);
    }
}

#[test]
fn every_printed_command_ends_in_a_working_install() {
    let scene = Scene::with_controllers();
    scene.given(&[one("{apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {pods: '110'}}}")]);
    let helm = format!("helm{}", &scene.succeeds("helm", &["version", "--short"])[1..2]);
    let text = fixture_text("remedies.yaml");
    for (index, title) in one(&text)["stories"].as_object().unwrap().keys().enumerate() {
        println!("{title}");
        let namespace = format!("{}-{index}", scene.namespace);
        let mut all = one(&text.replace("NAMESPACE", &namespace));
        let story = Story { scene: &scene, namespace, bases: all["bases"].take(), steps: all["stories"][title].take() };
        if story.steps["only"].is_null() || story.steps["only"] == helm {
            story.play();
        }
    }
}
