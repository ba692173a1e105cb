//! What one run's agent may ask for.

use crate::route::Route;

use super::fields;

pub(crate) struct Allowed {
    /// The declared models that have an endpoint.
    pub(crate) models: Vec<String>,
    /// An agent may have told its model of a refusal, so what 0.1.0 refused stays refused in its
    /// recordings.
    pub(crate) is_version_1: bool,
}

impl Allowed {
    pub(crate) fn routes(&self) -> impl Iterator<Item = Route> {
        Route::ALL.into_iter().filter(|route| !self.is_version_1 || *route != Route::Embeddings)
    }

    pub(super) fn has_field(&self, route: Route, field: &str) -> bool {
        fields::is_known(route, field) || (!self.is_version_1 && field == fields::ROUTING)
    }
}
