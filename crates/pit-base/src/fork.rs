//! Work in a forked process, such as a worker of Python's `multiprocessing`.

use std::sync::OnceLock;

/// Call this before a thread may start parallel work. A fork inherits rayon's pool without its
/// threads, so there the work would wait for ever. The calling thread then does all of it itself.
pub fn prepare_thread() {
    static OWNER_OF_POOL: OnceLock<u32> = OnceLock::new();
    let process = std::process::id();
    if *OWNER_OF_POOL.get_or_init(|| process) != process && rayon::current_thread_index().is_none()
    {
        // The thread stays in this pool for as long as it lives.
        std::mem::forget(
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build(),
        );
    }
}
