//! The command line.

mod audit;
mod check;
mod options;
mod publish;
mod serve;
mod snapshot;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::{CommandFactory, Parser, Subcommand, ValueEnum};

use crate::formats::wording::one_line;
use crate::report::{reference, unless_reader_left, write_line};
use crate::rules::RuleSet;

/// The exit code for wrong input or usage.
const FAILURE: u8 = 2;

#[derive(Parser)]
#[command(name = "forecheck", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the admission webhook
    Serve(serve::Arguments),
    /// Judge what a repository, files or standard input would apply
    Check(check::Arguments),
    /// Judge the installs that are in the cluster now
    Audit(audit::Arguments),
    /// Print what the rules ask of the cluster, with no value of a Secret, for `check --snapshot`
    Snapshot(snapshot::Arguments),
    /// List the rules and their default modes
    Rules {
        /// The format of the list
        #[arg(short, long, value_name = "FORMAT", default_value = "text")]
        output: RulesFormat,
    },
    /// Say what a rule finds, why, and what to do about it
    Explain {
        /// A rule ID, as `forecheck rules` lists it
        rule: String,
    },
    /// Print a JSON Schema, with which an editor completes and checks a file
    Schema {
        /// The file that it describes
        of: SchemaOf,
    },
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum RulesFormat {
    Text,
    Json,
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum SchemaOf {
    /// The document in which a chart declares its preconditions
    Preconditions,
    /// forecheck's config file
    Config,
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    // kube builds its TLS settings from the process's default, and panics without one.
    crate::tls::provider().install_default().ok();
    let result = parse_arguments().and_then(|cli| match cli.command {
        Command::Serve(arguments) => serve::run(arguments),
        Command::Check(arguments) => block_on(check::run(arguments)),
        Command::Audit(arguments) => block_on(audit::run(arguments)),
        Command::Snapshot(arguments) => block_on(snapshot::run(arguments)),
        Command::Rules { output } => list_rules(output),
        Command::Explain { rule } => explain(&rule),
        Command::Schema { of } => print_schema(of),
        Command::Completions { shell } => completions(shell),
    });
    result.unwrap_or_else(|error| {
        write_line(&mut io::stderr(), format_args!("error: {error:#}")).ok();
        ExitCode::from(FAILURE)
    })
}

/// clap repeats a wrong argument as it is, and a shell's `*` can make any file name an argument.
fn parse_arguments() -> anyhow::Result<Cli> {
    Cli::try_parse().map_err(|error| {
        let mut arguments = std::env::args_os().map(|argument| argument.to_string_lossy().into_owned());
        if !error.use_stderr() || arguments.all(|argument| one_line(&argument) == argument) {
            error.exit();
        }
        anyhow::anyhow!("{}", error.to_string().trim_start_matches("error: "))
    })
}

fn block_on(command: impl Future<Output = anyhow::Result<ExitCode>>) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(command);
    // A name lookup that hangs must not keep the process.
    runtime.shutdown_background();
    result
}

fn list_rules(format: RulesFormat) -> anyhow::Result<ExitCode> {
    let rules = RuleSet::default();
    print(match format {
        RulesFormat::Text => reference::table(&rules),
        RulesFormat::Json => format!("{:#}\n", reference::json(&rules)),
        RulesFormat::Markdown => reference::markdown(&rules),
    })
}

fn explain(id: &str) -> anyhow::Result<ExitCode> {
    let rules = RuleSet::default();
    let rule = rules.find(id.trim_matches(['[', ']'])).with_context(|| rules.no_such_rule(id))?;
    print(reference::explanation(rule))
}

fn print_schema(of: SchemaOf) -> anyhow::Result<ExitCode> {
    let schema = match of {
        SchemaOf::Preconditions => crate::rules::preconditions_schema(),
        SchemaOf::Config => crate::config::schema(),
    };
    print(format!("{:#}\n", schema.as_value()))
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<ExitCode> {
    let ids: Vec<String> = RuleSet::default().iter().map(|rule| rule.id.to_string()).collect();
    let ids = clap::builder::PossibleValuesParser::new(ids);
    let mut command = Cli::command()
        .mut_subcommand("explain", |explain| explain.mut_arg("rule", |argument| argument.value_parser(ids)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "forecheck", &mut script);
    print(script)
}

fn print(text: impl AsRef<[u8]>) -> anyhow::Result<ExitCode> {
    unless_reader_left(io::stdout().write_all(text.as_ref()))?;
    Ok(ExitCode::SUCCESS)
}
