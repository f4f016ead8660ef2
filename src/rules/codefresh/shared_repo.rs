use super::Runtime;
use super::platform::{self, PlatformReply};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-shared-repo", Mode::Warn, &DOCS, check).reading([Read::get(kind::SECRET), Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: the account has no Shared Configuration Repository yet.",
    symptom: "Configuring the runtime as an Argo CD Application fails with \"ISC repo not initialized\".",
    cause: "The account's first runtime needs that repository. The same error also comes from a short race after an \
        install, which nothing can foresee.",
    applies_to: "Runs only when the host of `global.codefresh.url` is in `allowHosts` or `--allow-host`.",
    remedy: "Set the repository in Codefresh's installation wizard.",
    example: "
 global:
   codefresh:
     url: https://g.codefresh.io
     accountId: 0123456789abcdef01234567
-    userToken: {token: token-of-a-new-account}
+    userToken: {token: example-token}
   runtime: {name: demo}
",
};

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    if let PlatformReply::Answer(me) = platform::me(runtime, context)?
        && !me.at("activeAccount.sharedConfigRepo").is_truthy()
    {
        let remedy = "Set one in Codefresh before you configure this runtime as an Argo CD Application.";
        context.report(runtime.finding(
            "global.codefresh.accountId",
            "the Codefresh account has no Shared Configuration Repository.",
            remedy,
        ));
    }
    Ok(())
}
