//! The one address that a model's calls go to.

use std::net::IpAddr;

use pit_base::{Error, Result};
use ureq::http::Uri;

use crate::route::Route;

#[derive(Debug, Clone)]
pub struct Endpoint {
    /// The URL to which a route's path is added.
    base: String,
    host: String,
    port: Option<u16>,
}

impl Endpoint {
    /// Takes a base URL as either client's documentation spells it, or the full URL of a route.
    /// No message repeats the text, which may hold a secret.
    pub fn parse(text: &str, anthropic: bool) -> Result<Self> {
        let not_a_url = || {
            Error::new("this is not an http or https URL")
                .hint("write it like http://127.0.0.1:8080/v1 or https://api.openai.com/v1")
        };
        let uri: Uri = text.trim().parse().map_err(|_| not_a_url())?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(not_a_url());
        };
        if authority.as_str().contains('@') || uri.query().is_some() {
            return Err(Error::new("it may hold no user, password or query")
                .hint("put the key in an environment variable, and name it in `api_key_env`"));
        }
        let bad_port = authority.as_str() != authority.host() && authority.port().is_none();
        if authority.host().is_empty() || bad_port {
            return Err(not_a_url());
        }

        let path = uri.path().trim_end_matches('/');
        let path = match Route::ALL.iter().find_map(|route| path.strip_suffix(route.path())) {
            Some(base) => base.to_owned(),
            None if path.is_empty() || (anthropic && !path.ends_with("/v1")) => {
                format!("{path}/v1")
            }
            None => path.to_owned(),
        };
        let host = authority.host().trim_matches(['[', ']']).to_ascii_lowercase();
        Ok(Self { base: format!("{scheme}://{authority}{path}"), host, port: authority.port_u16() })
    }

    pub(crate) fn url(&self, route: Route) -> String {
        format!("{}{}", self.base, route.path())
    }

    pub(crate) fn base(&self) -> &str {
        &self.base
    }

    pub(crate) fn port(&self) -> Option<u16> {
        self.port
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    /// Whether this is OpenAI's own API, in any of its regions.
    pub fn is_openai(&self) -> bool {
        self.host.ends_with(".openai.com")
    }

    pub fn is_anthropic(&self) -> bool {
        self.host.ends_with(".anthropic.com")
    }

    /// Whether the server is on this machine. Servers print `0.0.0.0`, and users paste it.
    pub fn is_local(&self) -> bool {
        let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified();
        self.host == "localhost" || self.host.parse().is_ok_and(is_own)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_lead_to_one_url() {
        for path in ["", "/", "/v1", "/v1/", "/v1/chat/completions", "/v1/messages "] {
            let endpoint = Endpoint::parse(&format!("http://localhost:8{path}"), false).unwrap();
            assert_eq!(endpoint.url(Route::Chat), "http://localhost:8/v1/chat/completions");
        }
        let url = |text, anthropic| Endpoint::parse(text, anthropic).unwrap().url(Route::Messages);
        assert_eq!(url("https://a.example/claude", true), "https://a.example/claude/v1/messages");
        assert_eq!(url("https://a.example/v2/x", false), "https://a.example/v2/x/messages");
    }

    #[test]
    fn only_this_machine_is_local() {
        let is_local = |text| Endpoint::parse(text, false).unwrap().is_local();
        assert!(
            ["http://LOCALHOST", "http://127.0.0.2:1", "http://[::1]:1"].into_iter().all(is_local)
        );
        assert!(!["http://localhost.example", "http://192.0.2.1"].into_iter().any(is_local));
    }

    #[test]
    fn a_refusal_does_not_repeat_the_url() {
        for text in [
            "secret:80",
            "ftp://secret",
            "http://a:secret@b",
            "http://b?k=secret",
            "http://b:secret",
        ] {
            assert!(!Endpoint::parse(text, false).unwrap_err().to_string().contains("secret"));
        }
    }
}
