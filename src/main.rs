/// A review is mostly small allocations, on which glibc's allocator spent a quarter of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    forecheck::run()
}
