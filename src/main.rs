fn main() -> std::process::ExitCode {
    tron_lab::main()
}
