use super::Runtime;
use super::access::AccessMode;
use super::platform::{self, PlatformReply};
use crate::finding::Mode;
use crate::formats::json::Json;
use crate::formats::wording::quote;
use crate::k8s::kind;
use crate::rules::{Context, Docs, Outcome, Rule};
use crate::world::Read;

pub fn rule() -> Rule {
    Rule::new("codefresh-account", Mode::Deny, &DOCS, check).reading([Read::get(kind::SECRET), Read::Probe])
}

const DOCS: Docs = Docs {
    summary: "Probe: the user token is refused, its user is not an admin, or `accountId` is another account's.",
    symptom: "`helm install` ends in \"Job has reached the specified backoff limit\".",
    cause: "The validation Job asks Codefresh whose token it is. Only an account admin can install a runtime.",
    applies_to: "Runs only when the host of `global.codefresh.url` is in `allowHosts` or `--allow-host`. Once Secret \
        `codefresh-token` exists, the rule only warns.",
    remedy: "Use a current API key of an admin, made while that account is active.",
    example: "
 global:
   codefresh:
     url: https://g.codefresh.io
-    accountId: 76543210fedcba9876543210
+    accountId: 0123456789abcdef01234567
     userToken: {token: example-token}
   runtime: {name: demo}
",
};

const TOKEN: &str = "global.codefresh.userToken";
const ACCOUNT: &str = "global.codefresh.accountId";

fn check(runtime: &Runtime, context: &mut Context<'_>) -> Outcome {
    let mut findings = Vec::new();
    match platform::me(runtime, context)? {
        PlatformReply::NotAsked => {}
        PlatformReply::TokenRefused => {
            let remedy = "Create a new API key in Codefresh's user settings.";
            let finding = runtime.finding(TOKEN, "Codefresh refuses the user token.", remedy);
            findings.push(finding.keyed(("refused", runtime.user_token()?)));
        }
        PlatformReply::Answer(user) => {
            let account = &user["activeAccount"];
            let admins = &account["admins"];
            if admins.is_array() && user["id"].is_string() && !admins.items().contains(&user["id"]) {
                let message = "the user token belongs to a user who is not an admin of the account.";
                let finding = runtime.finding(TOKEN, message, "Use an admin's token.");
                findings.push(finding.keyed(("member", runtime.user_token()?)).doubt_if(runtime.may_skip_validation()));
            }
            let given = context.known(runtime.text(ACCOUNT)).unwrap_or_default();
            if !given.is_empty() && account["id"].is_string() && account["id"] != given {
                let message = format!("accountId {} is not the account of the user token.", quote(&given));
                let remedy = "Use the ID from that account's settings, or a token of the account that you mean.";
                // Apart from the Job, only the tunnel is known to depend on the ID.
                let is_in_use = AccessMode::of(runtime) == Ok(AccessMode::Tunnel) || !runtime.may_skip_validation();
                findings
                    .push(runtime.resting_on(&[TOKEN], runtime.finding(ACCOUNT, message, remedy)).doubt_if(!is_in_use));
            }
        }
    }
    for finding in findings {
        context.report(runtime.unless_installed(finding, context));
    }
    Ok(())
}
