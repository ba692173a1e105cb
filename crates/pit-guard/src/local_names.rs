//! The names whose look-up is no attempt on the network.

use std::collections::BTreeSet;

#[derive(Debug, Clone)]
pub(crate) struct LocalNames {
    /// Localhost, this machine's own name, and whatever /etc/hosts answers, in lower case.
    pub(crate) names: BTreeSet<String>,
    /// This machine's name from its first dot on, which the resolver tries after other names.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub(crate) domain: String,
}

impl LocalNames {
    pub(crate) fn of_this_machine() -> Self {
        let own = rustix::system::uname().nodename().to_string_lossy().to_lowercase();
        let (host, domain) = own.split_at(own.find('.').unwrap_or(own.len()));
        let hosts = std::fs::read_to_string("/etc/hosts").unwrap_or_default();
        let listed = hosts.lines().filter_map(|line| line.split('#').next());
        let names = listed.flat_map(str::split_whitespace).chain(["localhost", &own, host]);
        Self { names: names.map(str::to_lowercase).collect(), domain: domain.to_owned() }
    }
}
