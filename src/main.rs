fn main() -> std::process::ExitCode {
    forecheck::run()
}
